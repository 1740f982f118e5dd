import { deepStrictEqual } from 'node:assert';
import type { Block } from '#shared/memory.ts';
import { type Change, draftOf, draftsOf, type Proposal } from '#shared/proposal.ts';
import { propose } from '../../../engine/review/index.ts';
import { selectProposals } from '../../../testing/sql.ts';
import { type Dice, PROJECTS, type Steps } from './step.ts';
import { claimsOf, isCurrent } from './view.ts';
import { textOf, wordsIn } from './words.ts';
import type { World } from './world.ts';

const standing = (w: World): string[] =>
  w.ids(`SELECT id FROM verdict WHERE decision != 'undo' AND undoneBy IS NULL ORDER BY rowid`);

export const pending = (w: World): Proposal[] => selectProposals(w.rig.ctx, `state = 'pending' ORDER BY rowid`);

const wordsOf = (texts: readonly { text: string }[]): string[] => texts.flatMap(({ text }) => wordsIn(text));

/** Remembers the verdicts that some work gives, with the store before and after, for an undo to be held to. */
export async function deed(w: World, work: () => Promise<unknown>): Promise<void> {
  const earlier = standing(w);
  await work();
  const verdictIds = standing(w).filter((id) => !earlier.includes(id));
  if (verdictIds.length > 0) w.model.deeds.push({ verdictIds, before: w.view, after: w.look() });
}

function allowRetiring(w: World, memories: readonly Block[]): void {
  w.allow([...claimsOf('current', wordsOf(memories)), ...claimsOf('fact', w.words.factsOf(wordsOf(memories)))]);
}

/** Approving may put one wording of a fact in the place of another. Only a proposal to prune ends a fact. */
export function allowApproving(w: World, proposals: readonly Proposal[]): void {
  for (const proposal of proposals) {
    const { change } = proposal;
    w.allow(claimsOf('current', w.words.wordingsOf(w.words.factsOf(wordsOf(draftsOf(proposal))))));
    const targets = w.view.memories.filter(({ id }) => 'targetId' in change && id === change.targetId);
    if (change.kind === 'prune') allowRetiring(w, targets);
    else w.allow(claimsOf('current', wordsOf(targets)));
  }
}

/** The user writes new words in the place of some memories. */
function reword(w: World, memories: Block[], call: (text: string) => Promise<unknown>): Promise<void> {
  return deed(w, async () => {
    const word = w.words.stated(true, wordsOf(memories));
    await call(textOf(word));
    w.allow(claimsOf('current', wordsOf(memories)));
    w.owe('history', word);
    if (memories.every(isCurrent)) w.owe('current', word);
  });
}

async function redraft(w: World, proposal: Proposal, work: () => Promise<unknown>): Promise<void> {
  await work();
  w.allow(claimsOf('edit', wordsOf(proposal.edits ?? [])));
}

/** As consolidation would propose it, from a message that is in the store, which may be an import's. */
function proposeChange(w: World, dice: Dice, supersedes: boolean): Promise<void> {
  const target = dice.recent(w.view.memories.filter((memory) => memory.tier === 'ltm' && isCurrent(memory)));
  const source = dice.recent(w.view.messages.filter(({ role, status }) => role !== 'assistant' && status === 'active'));
  const word = w.words.stated(false, wordsOf([target]), wordsOf([source]));
  const draft = draftOf({ text: textOf(word), scope: target.scope });
  const change: Change = { kind: 'revise', targetId: target.id, draft, supersedes };
  const sources = [{ blockId: source.id, quote: source.text }];
  propose(w.rig.ctx, { change, origin: 'background', madeBy: 'scripted', sources });
  return Promise.resolve();
}

async function undo(w: World, dice: Dice, call: (ids: string[]) => Promise<string[]>): Promise<void> {
  const stand = standing(w);
  const { verdictIds, before, after } = dice.recent(
    w.model.deeds.filter((one) => one.verdictIds.every((id) => stand.includes(id))),
  );
  const left = await call(verdictIds);
  const now = w.look();
  const changed = after.memories.filter(
    ({ id, verdictId }) => verdictIds.includes(verdictId ?? '') && before.states[id] !== after.states[id],
  );
  allowRetiring(w, changed);
  // What has been taken back need not be kept.
  for (const claim of after.claims.difference(before.claims))
    if (claim.startsWith('history')) w.model.owed.delete(claim);
  const undone = changed.filter(({ verdictId }) => !left.includes(verdictId ?? '')).map(({ id }) => id);
  const expected = Object.entries(w.view.states).filter(([id]) => !undone.includes(id));
  expected.push(...Object.entries(before.states).filter(([id]) => undone.includes(id)));
  deepStrictEqual(now.states, Object.fromEntries(expected), 'Undo did not give back the memories as they were.');
  const isLatest = JSON.stringify([w.view.states, w.view.links]) === JSON.stringify([after.states, after.links]);
  if (isLatest && left.length === 0)
    deepStrictEqual(now.links, before.links, 'Undo did not give back the links as they were.');
}

const memory = (w: World, dice: Dice): Block => dice.recent(w.view.memories);

function another(w: World, dice: Dice, one: Block): Block {
  return dice.recent(w.view.memories.filter(({ id }) => id !== one.id));
}

export const MEMORY_STEPS: Steps = {
  'memory.remember': {
    weight: 6,
    run: (w, dice) =>
      reword(w, [], (text) =>
        w.call('memory.remember', {
          text,
          scope: dice.of([null, null, ...PROJECTS]),
          type: dice.of(['fact', 'convention'] as const),
        }),
      ),
  },
  'memory.observe': {
    async run(w) {
      const word = w.words.stated(true);
      await w.call('memory.observe', { text: textOf(word) });
      w.owe('current', word);
    },
  },
  'memory.edit': {
    weight: 5,
    run(w, dice) {
      const target = memory(w, dice);
      return reword(w, [target], (text) => w.call('memory.edit', { id: target.id, text, seen: target.version }));
    },
  },
  'memory.merge': {
    weight: 3,
    run(w, dice) {
      const one = memory(w, dice);
      const parts = [one, another(w, dice, one)];
      return reword(w, parts, (text) => w.call('memory.merge', { ids: parts.map(({ id }) => id), text }));
    },
  },
  'memory.promote': {
    weight: 2,
    run: (w, dice) => deed(w, () => w.call('memory.promote', { id: memory(w, dice).id })),
  },
  'memory.demote': { weight: 2, run: (w, dice) => deed(w, () => w.call('memory.demote', { id: memory(w, dice).id })) },
  'memory.prune': {
    weight: 2,
    async run(w, dice) {
      const target = memory(w, dice);
      await deed(w, () => w.call('memory.prune', { id: target.id }));
      allowRetiring(w, [target].filter(isCurrent));
    },
  },
  'memory.link': {
    weight: 2,
    async run(w, dice) {
      const from = memory(w, dice);
      const [to, type] = [another(w, dice, from), dice.of(['related', 'supports', 'supersedes'] as const)];
      await deed(w, () => w.call('memory.link', { fromId: from.id, toId: to.id, type }));
      if (type === 'supersedes') allowRetiring(w, [to]);
    },
  },
  'memory.cite': { run: (w, dice) => w.call('memory.cite', { ids: [memory(w, dice).id] }) },
  'memory.place': { run: (w, dice) => w.call('memory.place', { places: [{ id: memory(w, dice).id, x: 1, y: 2 }] }) },
  'projects.rename': {
    run(w, dice) {
      const from = dice.of(PROJECTS);
      return deed(w, () => w.call('projects.rename', { from, to: dice.of(PROJECTS.filter((name) => name !== from)) }));
    },
  },
  'projects.merge': {
    run(w, dice) {
      const from = dice.of(PROJECTS);
      return deed(w, () => w.call('projects.merge', { from, into: dice.of(PROJECTS.filter((name) => name !== from)) }));
    },
  },

  'a replacement is proposed': { weight: 6, run: (w, dice) => proposeChange(w, dice, true) },
  'a correction is proposed': { weight: 2, run: (w, dice) => proposeChange(w, dice, false) },
  'proposals.approve': {
    weight: 9,
    async run(w, dice) {
      const proposal = dice.recent(pending(w));
      const { id, version: seen } = proposal;
      const word = dice.of([false, false, true]) ? w.words.stated(true, wordsOf(draftsOf(proposal))) : null;
      await deed(w, () => w.call('proposals.approve', { id, seen, ...(word && { edit: { text: textOf(word) } }) }));
      allowApproving(w, [proposal]);
      if (word) w.allow(claimsOf('edit', wordsOf(proposal.edits ?? [])));
      const stored = word ? [word] : wordsOf(proposal.edits ?? []);
      w.owe('history', ...w.words.statedByUser(stored));
    },
  },
  'proposals.reject': {
    async run(w, dice) {
      const { id, text } = dice.recent(pending(w));
      const word = w.words.said(true, wordsIn(text));
      await deed(w, () => w.call('proposals.reject', { id, reason: textOf(word) }));
      w.owe('reason', word);
    },
  },
  'proposals.decideMany': {
    async run(w, dice) {
      const proposals = pending(w).slice(-3);
      const [ids, decision] = [proposals.map(({ id }) => id), dice.of(['approve', 'reject'] as const)];
      await deed(w, () => w.call('proposals.decideMany', { ids: [dice.recent(ids), ...ids], decision }));
      if (decision === 'approve') allowApproving(w, proposals);
    },
  },
  'proposals.undo': {
    weight: 6,
    run: (w, dice) =>
      undo(w, dice, async (ids) => {
        await w.call('proposals.undo', { id: dice.recent(ids.slice(-1)) });
        return ids.slice(0, -1);
      }),
  },
  'proposals.undoMany': {
    weight: 2,
    run: (w, dice) =>
      undo(w, dice, async (ids) => (await w.call('proposals.undoMany', { ids })).failed.map(({ id }) => id)),
  },
  'proposals.edit': {
    weight: 2,
    async run(w, dice) {
      const proposal = dice.recent(pending(w));
      const draft = dice.of(draftsOf(proposal));
      const word = w.words.stated(true, wordsOf([draft]));
      await redraft(w, proposal, () =>
        w.call('proposals.edit', { id: proposal.id, drafts: [{ ...draft, text: textOf(word) }] }),
      );
      w.owe('edit', word);
    },
  },
  'proposals.rewrite': {
    run(w, dice) {
      const proposal = dice.recent(pending(w));
      return redraft(w, proposal, () => w.call('proposals.rewrite', { id: proposal.id, instruction: 'Shorter' }));
    },
  },
  'proposals.mergeInto': {
    run: (w, dice) => w.call('proposals.mergeInto', { id: dice.recent(pending(w)).id, targetId: memory(w, dice).id }),
  },
  'proposals.update': { weight: 2, run: (w, dice) => w.call('proposals.update', { id: dice.recent(pending(w)).id }) },
  'proposals.later': { run: (w, dice) => w.call('proposals.later', { ids: [dice.recent(pending(w)).id] }) },
  'proposals.seen': { run: (w) => w.call('proposals.seen', {}) },
};
