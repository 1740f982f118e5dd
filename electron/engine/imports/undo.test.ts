import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { draftOf } from '#shared/proposal.ts';
import { testEngine } from '../../testing/engine.ts';
import { fileOf } from '../../testing/import-files.ts';
import { queued, replacing } from '../../testing/proposals.ts';
import type { Rig } from '../../testing/rig.ts';
import { scriptedModel } from '../../testing/scripted-model.ts';
import { checkIndexes, selectBlocks, sqlOn } from '../../testing/sql.ts';

const texts = (t: Rig, clause: string) => selectBlocks(t.ctx, `${clause} ORDER BY seq`).map(({ text }) => text);
const current = (t: Rig) => texts(t, `tier = 'ltm' AND status = 'active'`);
const previews = ({ blocks }) => blocks.map(({ preview }) => preview);
const idOf = (t: Rig, text: string) => selectBlocks(t.ctx, `tier = 'ltm'`).find((block) => block.text === text).id;
const memoriesFile = (memories: string[]) => memories.map((memory, id) => ({ id: `m${id}`, memory }));

async function imported(t: Rig, memories: string[], approve = true) {
  const { id } = await t.call('imports.run', { paths: [fileOf('m.json', memoriesFile(memories))] });
  if (approve) await t.call('imports.approve', { id });
  return id;
}

async function undone(t: Rig, id: string) {
  const preview = await t.call('imports.previewUndo', { id });
  await t.call('imports.undo', { id });
  expect([checkIndexes(t.ctx), sqlOn(t.ctx).all('PRAGMA foreign_key_check')]).toEqual([[], []]);
  expect(await t.call('proposals.history', {})).toBeDefined();
  return preview;
}

/** As consolidation would propose it, from one of the import's own messages. */
async function replacedFromImport(t: Rig, targetId: string, text: string) {
  const [{ id: blockId }] = selectBlocks(t.ctx, `role = 'document'`).filter((block) => block.text === text);
  const id = queued(t.ctx, replacing(targetId, text), { sources: [{ blockId, quote: text }] });
  return (await t.call('proposals.approve', { id })).blockIds.find((made) => made !== targetId);
}

test('what the user edited, merged or replaced stays, and the preview says so', async () => {
  const t = testEngine();
  const own = await t.call('memory.remember', { text: 'I play cello' });
  const id = await imported(t, ['Keeps bees', 'Plays oboe', 'Likes figs', 'Owns a kayak']);
  await t.call('memory.edit', { id: idOf(t, 'Keeps bees'), text: 'Keeps three hives of bees' });
  await t.call('memory.merge', { ids: [own.id, idOf(t, 'Plays oboe')], text: 'I play cello and oboe' });
  await t.call('proposals.approve', { id: queued(t.ctx, replacing(idOf(t, 'Owns a kayak'), 'I sold the kayak')) });

  const preview = await undone(t, id);
  expect(current(t)).toEqual(['Keeps three hives of bees', 'I play cello and oboe', 'I sold the kayak']);
  expect(previews(preview.memories)).toEqual(['Plays oboe', 'Likes figs', 'Owns a kayak']);
  expect(previews(preview.keptMemories)).toEqual(['Keeps three hives of bees', 'I play cello and oboe']);
  expect(texts(t, `role = 'document'`)).toEqual([]);
});

test('a proposal that the user reworded stays, approved or pending', async () => {
  const t = testEngine();
  const id = await imported(t, ['Keeps bees', 'Plays oboe', 'Likes figs'], false);
  const { proposals } = await t.call('proposals.list', {});
  const [bees, oboe] = ['Keeps bees', 'Plays oboe'].map((text) => proposals.find((each) => each.text === text).id);
  await t.call('proposals.edit', { id: bees, drafts: [draftOf({ text: 'Keeps wasps' })] });
  await t.call('proposals.edit', { id: oboe, drafts: [draftOf({ text: 'Plays bassoon' })] });
  await t.call('proposals.approve', { id: bees });

  expect(await undone(t, id)).toMatchObject({ keptProposals: 1, keptMemories: { count: 1 } });
  expect(await t.call('proposals.ids', {})).toEqual([oboe]);
  await t.call('proposals.approve', { id: oboe });
  expect(current(t)).toEqual(['Keeps wasps', 'Plays bassoon']);
});

test.each([
  ['nothing else happened', () => null, ['I live in Porto']],
  ['the newer one was pruned', (t, { newer }) => t.call('memory.prune', { id: newer }), ['I live in Porto']],
  [
    'the user corrected the old one',
    (t, { own }) => t.call('memory.edit', { id: own, text: 'I live in old Porto' }),
    ['I live in old Porto'],
  ],
  [
    'the user replaced the newer one in turn',
    (t, { newer }) => t.call('proposals.approve', { id: queued(t.ctx, replacing(newer, 'I live in Faro')) }),
    ['I live in Faro'],
  ],
])('of a memory that the import superseded, one version is current afterwards, if %s', async (_, since, expected) => {
  const t = testEngine();
  const { id: own } = await t.call('memory.remember', { text: 'I live in Porto' });
  const id = await imported(t, ['Moved to Braga'], false);
  await since(t, { own, newer: await replacedFromImport(t, own, 'Moved to Braga') });
  const { restored } = await undone(t, id);
  expect(current(t)).toEqual(expected);
  expect(restored.count).toBe(expected[0] === 'I live in Faro' ? 0 : 1);
  expect(await t.call('proposals.ids', {})).toEqual([]);
});

test('a memory that the import revised, and the user edited after, keeps the edit', async () => {
  const t = testEngine();
  const note = fileOf('Bees.md', 'Two hives.');
  const run = async () => {
    const { id } = await t.call('imports.run', { paths: [note] });
    await t.call('imports.approve', { id });
    return id;
  };
  await run();
  writeFileSync(note, 'Sold them all.');
  const second = await run();
  await t.call('memory.edit', { id: selectBlocks(t.ctx, `tier = 'ltm'`)[0].id, text: 'Sold all but one hive' });
  await undone(t, second);
  expect(current(t)).toEqual(['Sold all but one hive']);
});

test('what was said in an imported conversation since stays, with its answer', async () => {
  const t = testEngine({ model: scriptedModel(() => 'You said zorvantic.') });
  const history = fileOf('h.jsonl', JSON.stringify({ role: 'user', content: 'The word is zorvantic' }));
  const { id } = await t.call('imports.run', { paths: [history] });
  const [{ threadId }] = selectBlocks(t.ctx, `level = 'message'`);
  await t.call('chat.ask', { text: 'What was the word?', threadId });

  const preview = await undone(t, id);
  expect(texts(t, `level = 'message'`)).toEqual(['What was the word?', 'You said zorvantic.']);
  expect(preview).toMatchObject({ conversations: 0, messages: { count: 1 }, keptMessages: { count: 2 } });
  expect(await t.call('imports.run', { paths: [history] })).toMatchObject({ messages: 1 });
});
