import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import type { ForgetTarget } from '#shared/api/forget.ts';
import { draftOf } from '#shared/proposal.ts';
import { DAY, HOUR } from '#shared/time.ts';
import { pastConversation } from '../../testing/builders.ts';
import { consolidationReply } from '../../testing/consolidator.ts';
import { dreamReply } from '../../testing/dreamer.ts';
import { testEngine } from '../../testing/engine.ts';
import { filesHolding } from '../../testing/fixtures/bytes.ts';
import { creating, queued, replacing } from '../../testing/proposals.ts';
import type { Rig } from '../../testing/rig.ts';
import { lastTurnOf, promptOf, scriptedModel, toolCall } from '../../testing/scripted-model.ts';
import { checkIndexes, selectBlocks, sqlOn } from '../../testing/sql.ts';
import { addSources, findBlock, findThread, THE_USER, versionsOf } from '../data/index.ts';
import type { ModelRequest } from '../ports/language-model.ts';
import { getProposal } from '../review/index.ts';

const SECRET = 'My locker word is zorvantic';
/** Short enough to catch the word's stem, and a title that ends halfway through it. */
const TRACE = 'zorva';

const forget = (t: Rig, target: ForgetTarget, withSources = false) => t.call('forget.apply', { target, withSources });
const textsOf = (t: Rig, clause: string) => selectBlocks(t.ctx, `${clause} ORDER BY seq`).map(({ text }) => text);
const previews = ({ blocks }) => blocks.map(({ preview }) => preview);

async function approved(t: Rig, change, fields = {}) {
  const { blockIds, sources } = await t.call('proposals.approve', { id: queued(t.ctx, change, fields) });
  return { id: blockIds[0], sourceId: sources[0].blockId };
}

function expectSound(t: Rig) {
  expect(checkIndexes(t.ctx)).toEqual([]);
  expect(sqlOn(t.ctx).all('PRAGMA foreign_key_check')).toEqual([]);
}

/** It copies the word into everything that a model can write, whenever the word is in front of it. */
function gossip(request: ModelRequest) {
  const knows = promptOf(request).includes('zorvantic');
  if (request.role === 'dream' && request.schema)
    return dreamReply(request, /./, knows ? 'Thinks of zorvantic.' : 'Swims.').replaceAll(
      'The same thing',
      knows ? 'Zorvantic' : 'That',
    );
  if (request.purpose === 'extract')
    return consolidationReply(request, {
      memories: [{ quote: SECRET, text: 'The locker word is zorvantic.', reason: 'They said zorvantic.' }],
    });
  if (request.schema)
    return consolidationReply(request).replaceAll('A summary', knows ? 'Zorvantic, a summary' : 'A summary');
  if (!knows) return 'Very well.';
  if (!lastTurnOf(request).endsWith(SECRET)) return 'It is Zorvantic.';
  return [
    toolCall('note', { text: 'They mentioned zorvantic.' }),
    toolCall('recall', { cue: 'zorvantic' }),
    toolCall('write_file', { name: 'zorvantic.md', text: 'zorvantic' }),
    toolCall('write_working_memory', { key: 'word', value: 'zorvantic' }),
    toolCall('fork', { title: 'Spell zorvantic', task: 'Spell zorvantic backwards.' }),
    toolCall('broadcast', { text: 'The word is zorvantic.' }),
  ];
}

async function spreadEverywhere() {
  const t = testEngine({ model: scriptedModel(gossip), settings: { review: 'manual' } });
  const bees = await t.call('memory.remember', { text: 'I keep bees.' });
  const { id: threadId } = await t.call('conversations.create', {});
  const { messageId } = await t.call('chat.ask', { text: `One thing before I lose my slip: ${SECRET}`, threadId });
  await t.idle();
  await t.call('chat.ask', { text: 'The pool opens at six on Sundays.', threadId });
  await t.call('consolidation.run', {});
  const [proposal] = (await t.call('proposals.list', {})).proposals;
  await t.call('proposals.reject', { id: proposal.id, reason: 'Is zorvantic right?' });
  await t.call('proposals.undo', { id: proposal.id });
  const [memoryId] = (await t.call('proposals.approve', { id: proposal.id })).blockIds;
  await t.call('memory.edit', { id: memoryId, text: 'The word for the locker is zorvantic.' });
  queued(t.ctx, { kind: 'link', fromId: bees.id, toId: memoryId, type: 'related' }, { reason: 'Zorvantic is a bee.' });
  await t.call('chat.ask', {
    text: 'What was my locker word?',
    threadId: (await t.call('conversations.create', {})).id,
  });
  await t.call('dream.run', {});
  expect(JSON.stringify(await t.call('dream.replay', {}))).toContain('Thinks of zorvantic');
  await t.advance(HOUR);
  await t.advance(DAY);
  expect(filesHolding(t.home, TRACE).join()).toMatch(/backups.*scratch/);
  return { t, threadId, messageId, memoryId };
}

test.each([
  ['the message', ({ messageId }) => [{ kind: 'block', id: messageId }]],
  ['the memory with its sources', ({ memoryId }) => [{ kind: 'block', id: memoryId }, true]],
  ['the conversation', ({ threadId }) => [{ kind: 'any', id: threadId }]],
  ['the phrase', () => [{ kind: 'phrase', text: 'ZORVANTIC' }]],
])('after forgetting %s, the word is in no byte of any file', async (_, request) => {
  const { t, ...ids } = await spreadEverywhere();
  const [target, withSources] = request(ids);
  const preview = await t.call('forget.preview', { target, withSources });
  expect(await forget(t, target, withSources)).toEqual(preview);

  expect(filesHolding(t.home, TRACE)).toEqual([]);
  expect((await t.call('dream.replay', {})).stages).toHaveLength(5);
  expect((await t.call('upkeep.backups', {})).backups).toHaveLength(2);
  expect(textsOf(t, `tier = 'ltm'`)).toEqual(['I keep bees.']);
  expect(textsOf(t, `role = 'user'`)).toContain('What was my locker word?');
  await t.advance(DAY);
  expect(filesHolding(t.home, TRACE)).toEqual([]);
  expectSound(t);
});

test('the preview lists what was derived and the answers that cited it, and changes nothing', async () => {
  const t = testEngine();
  const memory = await approved(t, creating(SECRET));
  t.models.model = scriptedModel(() => `I have it written down. [[${memory.id}]]`);
  await t.call('chat.ask', { text: 'What is my locker word?' });
  const preview = await t.call('forget.preview', { target: { kind: 'block', id: memory.sourceId } });
  expect([preview.named, preview.derived, preview.answers].map(previews)).toEqual([
    [SECRET],
    [SECRET],
    ['I have it written down.'],
  ]);
  expect(preview).toMatchObject({ proposals: 1, conversations: 1 });
  expect(findBlock(t.ctx, THE_USER, memory.id)).toBeDefined();
});

test('a memory offers its sources, and leaves them unless they are asked for', async () => {
  const t = testEngine();
  const memory = await approved(t, creating(SECRET));
  expect(previews((await forget(t, { kind: 'block', id: memory.id })).sources)).toEqual([SECRET]);
  expect(selectBlocks(t.ctx, 'TRUE').map(({ id }) => id)).toEqual([memory.sourceId]);
  expect(sqlOn(t.ctx).number('SELECT count(*) FROM proposal')).toBe(0);
});

test('a memory with another source stays, with its history, unless only the forgotten one said part of it', async () => {
  const t = testEngine();
  const kayak = await approved(t, creating('My kayak is green'));
  const home = await approved(t, creating('I live in Toronto, on Quillfeather Lane'));
  const [again, city] = pastConversation(t.ctx, [
    'A green kayak suits me',
    { role: 'user', text: 'I live in Toronto' },
  ]).messages;
  addSources(t.ctx, kayak.id, [{ blockId: again.id, quote: again.text }]);
  addSources(t.ctx, home.id, [{ blockId: city.id, quote: city.text }]);
  await forget(t, { kind: 'blocks', ids: [kayak.sourceId, home.sourceId] });
  expect(textsOf(t, `tier = 'ltm'`)).toEqual(['My kayak is green']);
  expect(await t.call('proposals.history', {})).toHaveLength(1);
  expect(filesHolding(t.home, 'Quillfeather')).toEqual([]);
});

test('what the user typed as a memory does not go with a message that repeated it', async () => {
  const t = testEngine();
  const { id } = await t.call('memory.remember', { text: 'I keep bees' });
  const [repeat] = pastConversation(t.ctx, ['I keep bees']).messages;
  addSources(t.ctx, id, [{ blockId: repeat.id, quote: repeat.text }]);
  await forget(t, { kind: 'block', id: repeat.id });
  expect(textsOf(t, 'TRUE')).toEqual(['I keep bees']);
});

test.each([
  ['the user', (t) => t.call('memory.remember', { text: 'I live in Toronto' })],
  ['a model', (t) => approved(t, creating('I live in Toronto'))],
])('an older memory by %s goes if a model has since worked the forgotten words into it', async (_, remember) => {
  const t = testEngine();
  const { id: targetId } = await remember(t);
  const draft = draftOf({ text: 'I live on Quillfeather Lane, Toronto' });
  const { sourceId } = await approved(t, { kind: 'revise', targetId, draft, supersedes: false });
  expect((await forget(t, { kind: 'block', id: sourceId })).derived.count).toBe(1);
  expect(filesHolding(t.home, 'quillfeather')).toEqual([]);
});

test('a scratch file goes if the thread that wrote it was shown the memory, even though its answer kept quiet', async () => {
  const notes = (name, text) => toolCall('write_file', { name, text });
  const model = scriptedModel((request) =>
    lastTurnOf(request).endsWith('down') ? [notes('a.md', 'zorvantic'), notes('b.md', 'Buy quillfeathers')] : 'Done.',
  );
  const t = testEngine({ model });
  const { id } = await t.call('memory.remember', { text: SECRET });
  await t.call('chat.ask', { text: 'Write my locker word down' });
  await forget(t, { kind: 'block', id });
  expect(filesHolding(t.home, TRACE)).toEqual([]);
  expect(filesHolding(join(t.home, 'scratch'), 'quillfeathers')).toHaveLength(1);
});

test('a merged memory goes with either of its parts', async () => {
  const t = testEngine();
  const ids = [(await approved(t, creating('I play cello'))).id, (await approved(t, creating('I play oboe'))).id];
  await t.call('memory.merge', { ids, text: 'I play cello and oboe' });
  await forget(t, { kind: 'block', id: ids[1] });
  expect(textsOf(t, `tier = 'ltm'`)).toEqual(['I play cello']);
});

test('forgetting a newer fact leaves the older one its history, and no copy of the newer', async () => {
  const t = testEngine();
  const older = await approved(t, creating('Rehearsal is on Mondays'));
  const proposalId = queued(t.ctx, replacing(older.id, 'Rehearsal moved to Zorvantic Hall'));
  const [newerId] = (await t.call('proposals.approve', { id: proposalId })).blockIds;
  await forget(t, { kind: 'block', id: newerId }, true);
  expect(filesHolding(t.home, TRACE)).toEqual([]);
  expect(versionsOf(t.ctx, THE_USER, older.id).map(({ status }) => status)).toEqual(['active', 'superseded']);
  expect(getProposal(t.ctx, THE_USER, proposalId).text).toBe('[forgotten]');
});

test('a phrase is found in an earlier version, a name, a path and a draft, and the memory as it is now stays', async () => {
  const t = testEngine();
  const { id } = await t.call('memory.remember', { text: 'The word is Zorvantic  Blue' });
  await t.call('memory.edit', { id, text: 'The word is in the drawer' });
  const file = join(t.home, 'uploads', 'upload-1', 'zorvantic blue.jsonl');
  mkdirSync(join(file, '..'), { recursive: true });
  writeFileSync(file, JSON.stringify({ role: 'user', name: 'Zorvantic Blue', content: 'Good morning' }));
  await t.call('imports.run', { paths: [file] });
  await t.call('chat.saveDraft', { key: 'new', text: 'Was it zorvantic blue?' });
  await forget(t, { kind: 'phrase', text: 'zorvantic blue' });
  expect(filesHolding(t.home, TRACE)).toEqual([]);
  expect(textsOf(t, 'TRUE')).toEqual(['The word is in the drawer', 'Good morning']);
  expectSound(t);
});

test('an answer that never saw it stays, and so does a backup after a phrase that matches nothing', async () => {
  const t = testEngine();
  const { messages } = pastConversation(t.ctx, [
    'I collect marbles',
    'Marbles are fun',
    'It is raining',
    'Take a coat',
  ]);
  pastConversation(t.ctx, ['Name a toy', 'Marbles, perhaps']);
  await t.advance(HOUR);
  await t.advance(DAY);
  await forget(t, { kind: 'phrase', text: 'no such words' });
  expect((await t.call('upkeep.backups', {})).backups).toHaveLength(2);
  await forget(t, { kind: 'block', id: messages[0].id });
  expect(textsOf(t, `level = 'message'`)).toEqual(['It is raining', 'Take a coat', 'Name a toy', 'Marbles, perhaps']);
});

test('importing again does not bring it back, and a whole import can be forgotten', async () => {
  const t = testEngine();
  const file = join(testEngine().home, 'history.jsonl');
  const lines = Array.from({ length: 700 }, (_, n) => ({
    conversation: `chat-${n % 7}`,
    role: 'user',
    content: n === 3 ? SECRET : `Entry ${n} is about ${TRACE.slice(0, 4)}${n}x and quillfeather.`,
  }));
  writeFileSync(file, lines.map((line) => JSON.stringify(line)).join('\n'));
  const { id } = await t.call('imports.run', { paths: [file] });
  await t.call('consolidation.run', {});
  await forget(t, { kind: 'phrase', text: 'zorvantic' });
  expect(await t.call('imports.run', { paths: [file] })).toMatchObject({ messages: 0 });
  expect(filesHolding(t.home, TRACE)).toEqual([]);

  expect(await forget(t, { kind: 'import', id })).toMatchObject({ named: { count: 699 }, conversations: 7 });
  expect(await t.call('imports.run', { paths: [file] })).toMatchObject({ messages: 0 });
  expect(filesHolding(t.home, 'quillfeath')).toEqual([]);
  expectSound(t);
});

test('a word that began a page of the index is not left behind as its key', async () => {
  const t = testEngine();
  pastConversation(
    t.ctx,
    Array.from({ length: 3000 }, (_, n) => ({ role: 'user' as const, text: `zorv${n}x` })),
  );
  const keys = sqlOn(t.ctx).column<string>('SELECT CAST(substr(term, 2) AS TEXT) FROM term_index_idx');
  const key = keys.findLast((text) => /^zorv\d{4}$/.test(text)) ?? 'no key is a whole number';
  expect((await forget(t, { kind: 'phrase', text: key })).named.count).toBe(1);
  expect(sqlOn(t.ctx).column('SELECT CAST(substr(term, 2) AS TEXT) FROM term_index_idx')).not.toContain(key);
});

test('a reply in the making starts again without it', async () => {
  const asked = Promise.withResolvers();
  const model = scriptedModel((request) => {
    if (!(request.system + promptOf(request)).includes('zorvantic')) return 'I do not know.';
    asked.resolve(null);
    return new Promise(() => undefined);
  });
  const t = testEngine({ model });
  const { id } = await t.call('memory.remember', { text: SECRET });
  const answered = t.call('chat.ask', { text: 'What is my locker word?' });
  await asked.promise;
  await forget(t, { kind: 'block', id });
  expect((await answered).answer).toBe('I do not know.');
  expect(filesHolding(t.home, TRACE)).toEqual([]);
});

test('a forgetting that was cut short is finished after the next start', async () => {
  const t = testEngine();
  const { thread } = pastConversation(t.ctx, [SECRET]);
  await t.advance(HOUR);
  vi.spyOn(t.ctx.dataFolder, 'removeDrafts').mockImplementation(() => t.crash());
  await expect(forget(t, { kind: 'conversation', id: thread.id })).rejects.toThrow();
  expect(filesHolding(t.home, TRACE)).not.toEqual([]);
  const next = testEngine({ home: t.home });
  await next.advance(2 * HOUR);
  expect([filesHolding(t.home, TRACE), findThread(next.ctx, thread.id)]).toEqual([[], undefined]);
});

test('only the user can forget', async () => {
  const t = testEngine();
  const target = { kind: 'block', id: (await t.call('memory.remember', { text: SECRET })).id } as const;
  for (const caller of ['agent', 'client'] as const)
    await expect(t.client(caller).call('forget.apply', { target })).rejects.toMatchObject({ code: 'forbidden' });
});

test('a note that shares a rare word with it goes only if its thread was shown it', async () => {
  const model = scriptedModel((request) => {
    if (lastTurnOf(request).endsWith('Japan')) return [toolCall('note', { text: 'Hotels fill up early' })];
    return lastTurnOf(request).endsWith('Biscuit') ? [toolCall('note', { text: 'The dog is up early' })] : 'Done.';
  });
  const t = testEngine({ model });
  const { id } = await t.call('memory.remember', { text: 'Biscuit wakes early', scope: 'Pets' });
  for (const text of ['Plan for Japan', 'Think about Biscuit'])
    await t.call('chat.ask', { text, threadId: (await t.call('conversations.create', {})).id });
  expect(textsOf(t, `level = 'knowledge' AND tier = 'stm'`)).toHaveLength(2);
  await forget(t, { kind: 'block', id });
  expect(textsOf(t, `level = 'knowledge'`)).toEqual(['Hotels fill up early']);
});

test('a phrase is found with or without its accents, and accents alone find nothing', async () => {
  const t = testEngine();
  pastConversation(t.ctx, ['Ask Zürbrücke of Łódź', { role: 'user', text: 'Ask Zurbrucke of Lodz' }]);
  const found = async (text: string) =>
    (await t.call('forget.preview', { target: { kind: 'phrase', text } })).named.count;
  expect([await found('zurbrucke of lodz'), await found('ZÜRBRÜCKE'), await found('\u0301\u0308')]).toEqual([2, 2, 0]);
});

test.each(['block', 'phrase'] as const)(
  'the backups of a lost store stay, and lose only the %s that is forgotten',
  async (kind) => {
    const lost = testEngine();
    for (const text of [SECRET, 'I keep bees']) await lost.call('memory.remember', { text });
    await lost.advance(HOUR);
    const backups = lost.ctx.dataFolder.backups();
    await lost.close();
    writeFileSync(lost.ctx.dataFolder.storeFile, '');

    const t = testEngine({ home: lost.home, now: lost.ctx.clock.now() + HOUR });
    const rememberAndForget = async (text: string) => {
      const { id } = await t.call('memory.remember', { text });
      return forget(t, kind === 'block' ? { kind, id } : { kind, text });
    };
    expect(await rememberAndForget('I keep goats')).toMatchObject({ named: { count: 1 } });
    expect(t.ctx.dataFolder.backups()).toEqual(backups);
    expect(await rememberAndForget(SECRET)).toMatchObject({ backups: 1 });
    expect(filesHolding(t.home, TRACE)).toEqual([]);
    expect(filesHolding(join(t.home, 'backups'), 'I keep bees')).toHaveLength(1);
  },
);
