import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pastConversation } from '../../testing/builders.ts';
import { testEngine } from '../../testing/engine.ts';
import { filesHolding } from '../../testing/fixtures/bytes.ts';
import { fileOf, jsonLines } from '../../testing/import-files.ts';
import { scriptedModel } from '../../testing/scripted-model.ts';
import { checkIndexes, selectBlocks } from '../../testing/sql.ts';
import { maintainerOf } from './tasks.ts';

/** Resolves at the first step of that name, before the engine has heard anything more from the task. */
function atStep(t, step, act) {
  return new Promise((resolve) => {
    const stop = t.subscribe((event) => {
      const work = event.type === 'maintenance.progress' && event.running.find((each) => each.step === step);
      if (!work) return;
      stop();
      resolve({ acted: act(work) });
    });
  });
}

test('while another thread forgets, a search is answered, and a message and a transcript wait and are kept', async () => {
  const t = testEngine({ worker: true, model: scriptedModel(() => 'Noted.') });
  const { thread } = pastConversation(t.ctx, ['The safe code is zorvantic']);
  await t.call('memory.remember', { text: 'I keep bees' });
  const line = {
    type: 'user',
    uuid: 'a',
    sessionId: 's1',
    cwd: '/code/oven',
    message: { role: 'user', content: 'Fix the timer' },
  };
  const path = fileOf('s1.jsonl', jsonLines(line));
  const held = [];
  const during = atStep(t, 'Removing it', () => {
    held.push(maintainerOf(t.ctx).isHeld());
    return Promise.all([
      t.call('recall.search', { cue: 'bees' }).finally(() => held.push(maintainerOf(t.ctx).isHeld())),
      t.call('chat.ask', { text: 'Are you there?', threadId: 'new' }),
      t.call('hooks.transcript', { sessionId: 's1', path, ended: true }),
    ]);
  });

  expect(await t.call('forget.apply', { target: { kind: 'conversation', id: thread.id } })).toMatchObject({
    conversations: 1,
  });
  expect(await (await during).acted).toMatchObject([
    { hits: [{ preview: 'I keep bees' }] },
    { answer: 'Noted.' },
    { added: 1 },
  ]);
  expect(held).toEqual([true, true]);
  expect(selectBlocks(t.ctx, `level = 'message' ORDER BY text`).map(({ text }) => text)).toEqual([
    'Are you there?',
    'Fix the timer',
    'Noted.',
  ]);
  expect([filesHolding(t.home, 'zorvantic'), await t.call('upkeep.running', {})]).toEqual([[], []]);

  await expect(t.call('imports.undo', { id: 'imp_none' })).rejects.toMatchObject({ code: 'not-found' });
});

async function withImport() {
  const t = testEngine();
  const { id } = await t.call('imports.run', {
    paths: [fileOf('history.jsonl', jsonLines({ role: 'user', content: 'My kayak is green' }))],
  });
  const backup = join(t.home, 'copy.db');
  await t.call('upkeep.backup', { file: backup });
  await t.call('memory.remember', { text: 'I keep bees' });
  return { t, id, backup };
}

test.each([
  ['forget.apply', 'Removing it', () => ({ target: { kind: 'phrase', text: 'kayak' } })],
  ['imports.undo', 'Removing what it brought', ({ id }) => ({ id })],
  ['upkeep.restore', 'Replacing it', ({ backup }) => ({ file: backup, replace: true })],
  ['upkeep.backup', 'Copying', ({ backup }) => ({ file: backup, overwrite: true })],
  ['upkeep.check', 'Checking the indexes', () => ({})],
  ['recall.reindex', 'Reading every block', () => ({})],
])('%s, cancelled at "%s", changes nothing', async (method, step, inputFor) => {
  const { t, ...made } = await withImport();
  const state = () => [selectBlocks(t.ctx, 'TRUE'), readFileSync(made.backup).length, checkIndexes(t.ctx)];
  const before = state();
  void atStep(t, step, ({ id }) => t.call('upkeep.cancel', { id }));
  await expect(t.call(method, inputFor(made))).rejects.toMatchObject({ code: 'cancelled' });
  expect(state()).toEqual(before);
});

test('once forgetting has committed, it cannot be cancelled, and finishes', async () => {
  const { t, backup } = await withImport();
  rmSync(backup);
  const cancel = new AbortController();
  const seen = atStep(t, 'Wiping it from the disk', ({ cancellable }) => (cancel.abort(), cancellable));
  await t.call('forget.apply', { target: { kind: 'phrase', text: 'kayak' } }, cancel.signal);
  expect([await seen, filesHolding(t.home, 'kayak')]).toEqual([{ acted: false }, []]);
});
