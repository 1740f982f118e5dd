import { appendFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { draftOf } from '#shared/proposal.ts';
import { HOUR } from '#shared/time.ts';
import { testEngine } from '../../testing/engine.ts';
import { filesHolding } from '../../testing/fixtures/bytes.ts';
import { folderOf } from '../../testing/import-files.ts';
import { scriptedModel } from '../../testing/scripted-model.ts';
import { selectBlocks } from '../../testing/sql.ts';

const forget = (t, text) => t.call('forget.apply', { target: { kind: 'phrase', text } });
const memories = (t) => selectBlocks(t.ctx, `tier = 'ltm' AND status = 'active'`);

async function withNote(options = {}, rig = {}) {
  const t = testEngine(rig);
  const folder = folderOf({ 'a.md': 'Ines Varga services the boiler in March.\n' });
  const { id } = await t.call('imports.run', { paths: [folder], ...options });
  await t.call('imports.approve', { id });
  return { t, folder, id };
}

test('a restore does not widen a grant', async () => {
  const t = testEngine();
  const { id } = await t.call('memory.remember', { text: 'I keep bees' });
  const file = join(folderOf({}), 'copy.db');
  await t.call('upkeep.backup', { file });
  await t.call('clients.grant', { client: 'cursor', grant: 'project' });
  await t.call('upkeep.restore', { file, replace: true });
  const cursor = t.client({ client: 'cursor', connected: true, folder: '/nowhere/oven' });
  await expect(cursor.call('memory.inspect', { id })).rejects.toMatchObject({ code: 'not-found' });
});

test("undoing an import keeps the user's rewording of a later change to its memory", async () => {
  const { t, folder, id } = await withNote();
  writeFileSync(join(folder, 'a.md'), 'Ines Varga services the boiler in April.\n');
  await t.call('imports.run', { paths: [folder] });
  const [revision] = (await t.call('proposals.list', {})).proposals;
  await t.call('proposals.edit', { id: revision.id, drafts: [draftOf({ text: 'Boiler in April' })] });
  expect(await t.call('imports.previewUndo', { id })).toMatchObject({ keptProposals: 1 });
  await t.call('imports.undo', { id });
  await t.call('proposals.approve', { id: revision.id });
  expect(memories(t)).toMatchObject([{ text: 'Boiler in April' }]);
});

test('undoing an import leaves a reply that is being written alone', async () => {
  const [begun, reply] = [Promise.withResolvers(), Promise.withResolvers()];
  const model = scriptedModel(() => (begun.resolve(null), reply.promise));
  const { t, id } = await withNote({}, { model, settings: { capture: 'manual', review: 'manual' } });
  const asked = t.call('chat.ask', { threadId: 'new', text: 'Tell me a story' });
  await begun.promise;
  await t.call('imports.undo', { id });
  reply.resolve('Once upon a time');
  expect([(await asked).answer, model.requests.length]).toEqual(['Once upon a time', 1]);
});

test('an import can be undone after its project has been renamed', async () => {
  const { t, id } = await withNote({ scope: 'house' });
  await t.call('projects.rename', { from: 'house', to: 'home' });
  await t.call('imports.undo', { id });
  expect(memories(t)).toEqual([]);
});

test("an undo follows a renamed project, and never makes a forgotten project's memory hold everywhere", async () => {
  const t = testEngine();
  await t.call('memory.remember', { text: 'Deploy on Fridays', scope: 'acme' });
  const pruned = await t.call('memory.prune', await t.call('memory.remember', { text: 'Use tabs', scope: 'acme' }));
  const { verdictIds } = await t.call('projects.rename', { from: 'acme', to: 'work' });
  await t.call('proposals.undo', { id: pruned.verdictId });
  await forget(t, 'acme');
  await expect(t.call('proposals.undo', { id: verdictIds[0] })).rejects.toMatchObject({ code: 'conflict' });
  expect(memories(t).map(({ scope }) => scope)).toEqual(['work', 'work']);
});

test("forgetting a watched folder's project ends the watch", async () => {
  const { t, folder } = await withNote({ scope: 'divorce', watch: true });
  await forget(t, 'divorce');
  writeFileSync(join(folder, 'b.md'), 'The lawyer costs 400 an hour.\n');
  await t.advance(HOUR);
  expect(selectBlocks(t.ctx, 'TRUE')).toEqual([]);
});

test("a client's name is forgotten, and so is a project's on a receipt that is not yet filed", async () => {
  const t = testEngine();
  const { id } = await t.call('memory.remember', { text: 'Tea is at four' });
  await t.client({ client: 'Zorblatt', connected: false, folder: '/nowhere/quuxproj' }).call('memory.inspect', { id });
  for (const name of ['quuxproj', 'Zorblatt']) {
    await forget(t, name);
    expect(filesHolding(t.home, name)).toEqual([]);
  }
});

test('a forgotten note stays out when it is renamed, and then edited', async () => {
  const { t, folder } = await withNote();
  await forget(t, 'Ines Varga');
  renameSync(join(folder, 'a.md'), join(folder, 'b.md'));
  await t.call('imports.run', { paths: [folder] });
  appendFileSync(join(folder, 'b.md'), 'And the stove.\n');
  await t.call('imports.run', { paths: [folder] });
  expect(selectBlocks(t.ctx, 'TRUE')).toEqual([]);
});

test('forgetting an answer puts its other version in its place, without what was said after that', async () => {
  const replies = ['alpha', 'beta', 'gamma', 'delta'];
  const t = testEngine({ model: scriptedModel(() => replies.shift()), settings: { capture: 'manual' } });
  const { threadId } = await t.call('chat.ask', { threadId: 'new', text: 'First' });
  const line = async () => (await t.call('conversations.messages', { id: threadId })).messages;
  const [, alpha] = await line();
  await t.call('chat.retry', { threadId });
  await t.idle();
  const abandoned = await t.call('chat.ask', { threadId, text: 'Abandoned' });
  await t.call('chat.chooseVersion', { messageId: alpha.id });
  await t.call('chat.ask', { threadId, text: 'Kept' });
  await t.call('forget.apply', { target: { kind: 'block', id: alpha.id } });
  expect((await line()).map(({ text }) => text)).toEqual(['First', 'beta', 'Kept', 'delta']);
  await t.call('chat.chooseVersion', { messageId: abandoned.messageId });
  expect((await line()).map(({ text }) => text)).toEqual(['First', 'beta', 'Abandoned', 'gamma']);
});

test('an answer that retells a forgotten answer goes with it, and one that only speaks alike stays', async () => {
  const replies = [
    'Certainly: the locker code is quillwort.',
    'It was quillwort.',
    'Certainly, ask at the desk.',
    'Certainly.',
  ];
  const t = testEngine({ model: scriptedModel(() => replies.shift()), settings: { capture: 'manual' } });
  const ask = (text) => t.call('chat.ask', { text, threadId: 'new' });
  const { threadId } = await ask('Look it up for me');
  await ask('What is the locker code?');
  await ask('Who changes a locker code?');
  await ask('Is snow cold?');
  await t.call('forget.apply', { target: { kind: 'conversation', id: threadId } });
  expect(selectBlocks(t.ctx, `role = 'assistant'`).map(({ text }) => text)).toEqual([
    'Certainly, ask at the desk.',
    'Certainly.',
  ]);
  expect(filesHolding(t.home, 'quillwort')).toEqual([]);
});
