import { deepStrictEqual } from 'node:assert';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { ForgetTarget } from '#shared/api/forget.ts';
import { hasCode } from '#shared/errors.ts';
import type { Block } from '#shared/memory.ts';
import { DAY, HOUR } from '#shared/time.ts';
import { conversations } from './chat-steps.ts';
import { allowApproving, deed, pending } from './memory-steps.ts';
import type { Dice, Steps } from './step.ts';
import { type Claim, claimsOf, type View } from './view.ts';
import { textOf, wordsIn, wordsInBytes } from './words.ts';
import type { World } from './world.ts';

export const imports = (w: World): string[] => w.ids('SELECT id FROM import ORDER BY rowid');

const blocksOf = ({ messages, memories }: View): Block[] => [...messages, ...memories];

/** Without those that it only repeats. */
function ownWords(w: World, { level, text }: Block): string[] {
  const words = wordsIn(text);
  return level === 'message' ? words.slice(-1) : words.filter((word) => w.words.factsOf([word]).length > 0);
}

/** What may go with some words: whatever was made from them, and the other wordings of those facts. */
function fallingWith(w: World, words: readonly string[]): Claim[] {
  const made = w.words.madeFrom(words);
  const facts = w.words.factsOf(made);
  const wordings = w.words.madeFrom([...made, ...w.words.wordingsOf(facts)]);
  return [
    ...(['message', 'draft', 'title'] as const).flatMap((place) => claimsOf(place, made)),
    ...(['edit', 'reason', 'history', 'current'] as const).flatMap((place) => claimsOf(place, wordings)),
    ...claimsOf('fact', w.words.factsOf(wordings)),
  ];
}

/** A conversation that loses its last message goes, with its title. */
function titlesAround(w: World, view: View, going: readonly Claim[]): Claim[] {
  const stays = (block: Block): boolean => !ownWords(w, block).every((word) => going.includes(`message ${word}`));
  return [...view.titles]
    .filter(([id]) => !view.messages.some((message) => message.threadId === id && stays(message)))
    .flatMap(([, title]) => claimsOf('title', wordsIn(title)));
}

/** `named` gives the words that the target stands for, in the store or in a backup. */
async function forget(w: World, target: ForgetTarget, named: (view: View) => string[], gone: string[]): Promise<void> {
  const backups = w.backups();
  await w.call('forget.apply', { target });
  deepStrictEqual(w.backups(), backups, 'Forgetting cost a backup.');
  function going(view: View): Claim[] {
    const falling = fallingWith(w, [...named(w.view), ...named(view)]);
    return [...falling, ...titlesAround(w, view, falling)];
  }
  w.allow(going(w.view));
  for (const word of gone) w.forgotten.add(word);
  for (const copy of w.copies) {
    if (!copy.automatic) continue;
    copy.exact = false;
    for (const claim of going(copy.view)) copy.model.owed.delete(claim);
  }
}

function forgetBlocks(w: World, target: ForgetTarget, isNamed: (block: Block) => boolean): Promise<void> {
  const named = (view: View): string[] => blocksOf(view).flatMap((block) => (isNamed(block) ? ownWords(w, block) : []));
  const said = w.view.messages.filter(isNamed).flatMap((block) => ownWords(w, block));
  // A memory's words stay in what it was learnt from, and in any other memory that has had them.
  const typed = w.view.memories
    .filter((block) => block.madeBy === 'user' && isNamed(block))
    .flatMap((block) => ownWords(w, block))
    .filter((word) => w.words.originOf(word).byUser && !w.view.claims.has(`edit ${word}`));
  return forget(w, target, named, [...said, ...typed]);
}

function fileToImport(w: World, dice: Dice): string {
  const kind = dice.of(['memories.json', 'memories.json', 'chat.jsonl', 'note.md']);
  const file = w.path(kind);
  if (kind === 'chat.jsonl')
    w.write(file, JSON.stringify({ conversation: file, role: 'user', content: textOf(w.words.said(false)) }));
  else if (kind === 'note.md') w.write(file, textOf(w.words.stated(false)));
  else {
    const words = [w.words.stated(false), w.words.stated(false)];
    w.write(file, JSON.stringify(words.map((word) => ({ id: word.slice(3), memory: textOf(word) }))));
  }
  return file;
}

async function runImport(w: World, paths: string[], watch = false): Promise<string> {
  const { id } = await w.call('imports.run', { paths, watch });
  const brought = w.look().messages.filter(({ importId }) => importId === id);
  w.owe('message', ...brought.flatMap(({ text }) => wordsIn(text)));
  return id ?? '';
}

async function approveImport(w: World, id: string): Promise<void> {
  const waiting = pending(w).filter(({ batchId }) => batchId === id);
  await deed(w, () => w.call('imports.approve', { id }));
  allowApproving(w, waiting);
}

/** A watched folder of two notes. The watch ends within the step, since a watcher keeps real time. */
async function watching(w: World, meanwhile: (id: string, file: string) => Promise<unknown>): Promise<void> {
  const folder = w.path('notes');
  mkdirSync(folder);
  for (const name of ['a.md', 'b.md']) w.write(join(folder, name), textOf(w.words.stated(false)));
  const id = await runImport(w, [folder], true);
  await meanwhile(id, join(folder, 'a.md'));
  await w.call('imports.unwatch', { id });
}

async function copyOut(w: World, method: 'upkeep.backup' | 'upkeep.export'): Promise<void> {
  const { file } = await w.call(method, { file: w.path('copy') });
  const secret = w.forgotten.union(new Set(w.incognito?.words));
  const leaked = wordsInBytes(readFileSync(file)).filter((word) => secret.has(word));
  deepStrictEqual(leaked, [], 'A new copy holds what is forgotten or incognito.');
  w.keepCopy(file, false, true);
}

export const DATA_STEPS: Steps = {
  'imports.run': { weight: 3, run: (w, dice) => runImport(w, [fileToImport(w, dice)]) },
  'imports.approve': { weight: 3, run: (w, dice) => approveImport(w, dice.recent(imports(w))) },
  'an import is run and approved': {
    weight: 2,
    run: async (w, dice) => approveImport(w, await runImport(w, [fileToImport(w, dice)])),
  },
  'imports.cancel': { run: (w, dice) => w.call('imports.cancel', { id: dice.recent(imports(w)) }) },
  'imports.unwatch': { run: (w) => watching(w, () => Promise.resolve()) },
  'imports.settleDeleted': {
    run: (w, dice) =>
      watching(w, async (id, file) => {
        rmSync(file);
        await w.rig.advance(HOUR / 4);
        await w.call('imports.settleDeleted', { id, decision: dice.of(['remove', 'keep'] as const) });
      }),
  },
  'imports.undo': {
    weight: 4,
    async run(w, dice) {
      const id = dice.recent(imports(w));
      const brought = w.view.messages.filter(({ importId }) => importId === id).flatMap(({ text }) => wordsIn(text));
      await w.call('imports.undo', { id });
      const going = claimsOf('message', brought);
      const made = w.words.madeFrom(brought);
      // Of the user's own words, only the reason for rejecting what is gone. Their facts stay, even if it replaced them.
      w.allow([...going, ...titlesAround(w, w.view, going), ...claimsOf('fact', made), ...claimsOf('reason', made)]);
      const left = w.look().messages.filter(({ importId }) => importId === id);
      deepStrictEqual(left, [], 'Undoing an import left its messages.');
    },
  },
  'consolidation.choose': {
    run: (w, dice) => w.call('consolidation.choose', { importId: dice.recent(imports(w)), choice: 'all' }),
  },

  'forget.apply': {
    weight: 4,
    run(w, dice) {
      const word = dice.recent([...new Set(wordsIn([...w.view.claims].join()))].sort());
      const target = { kind: 'phrase', text: textOf(word), wholeWords: dice.of([false, true]) } as const;
      return forget(w, target, () => [word], [word]);
    },
  },
  'forget a block': {
    weight: 3,
    run(w, dice) {
      const { id, storedAt, seq } = dice.recent(dice.of([w.view.memories, w.view.messages]));
      // A message takes its files along.
      const fileIds = w.ids(`SELECT id FROM attachment WHERE messageId = '${id}'`);
      const isNamed = (block: Block): boolean =>
        fileIds.includes(block.id) || (block.id === id && block.storedAt === storedAt && block.seq === seq);
      return forgetBlocks(w, { kind: 'block', id }, isNamed);
    },
  },
  'forget a conversation': {
    run(w, dice) {
      const id = dice.recent(conversations(w));
      return forgetBlocks(w, { kind: 'conversation', id }, ({ threadId }) => threadId === id);
    },
  },
  'forget an import': {
    run(w, dice) {
      const id = dice.recent(imports(w));
      return forgetBlocks(w, { kind: 'import', id }, ({ importId }) => importId === id);
    },
  },

  'upkeep.backup': { run: (w) => copyOut(w, 'upkeep.backup') },
  'upkeep.export': { run: (w) => copyOut(w, 'upkeep.export') },
  'upkeep.restore': {
    weight: 3,
    async run(w, dice) {
      const backups = w.backups();
      const copy = dice.recent(w.copies.filter(({ automatic, file }) => !automatic || backups.includes(file)));
      const { previous } = await w.call('upkeep.restore', { file: copy.file, replace: true });
      if (previous !== null) w.keepCopy(previous.replace(/\.gz$/, ''), true, true);
      w.goBackTo(copy);
      w.incognito = null;
      const { states, links } = w.look();
      if (copy.exact)
        deepStrictEqual([states, links], [copy.view.states, copy.view.links], 'A restore did not give back its copy.');
    },
  },
  'upkeep.check': {
    async run(w) {
      const { checks } = await w.call('upkeep.check', {});
      const bad = checks.filter(({ name, state }) => state === 'failed' || (name !== 'backups' && state !== 'ok'));
      deepStrictEqual(bad, [], `The doctor found: ${bad.map(({ detail }) => detail).join(' ')}`);
    },
  },
  'upkeep.cancel': {
    async run(w) {
      const copying = w.rig.call('upkeep.export', { file: w.path('copy') }).catch((error: unknown) => {
        if (!hasCode(error, 'cancelled')) throw error;
      });
      await setImmediate();
      for (const { id } of await w.rig.call('upkeep.running', {})) await w.call('upkeep.cancel', { id });
      await copying;
    },
  },
  'the app restarts': { run: (w) => w.restart('quit') },
  'the app is killed': { run: (w) => w.restart('kill') },
  'a day passes': { weight: 2, run: (w) => w.rig.advance(DAY) },
};
