import { expect, test } from 'vitest';
import { ReverieError } from '#shared/errors.ts';
import { DAY, HOUR, MINUTE } from '#shared/time.ts';
import { pastConversation } from '../../testing/builders.ts';
import { consolidationReply, consolidator } from '../../testing/consolidator.ts';
import { dreamReply } from '../../testing/dreamer.ts';
import { testEngine } from '../../testing/engine.ts';
import { folderOf, jsonLines } from '../../testing/import-files.ts';
import type { Rig } from '../../testing/rig.ts';
import { promptOf, scriptedModel } from '../../testing/scripted-model.ts';
import { selectProposals, sqlOn } from '../../testing/sql.ts';
import { getBlock, THE_USER } from '../data/index.ts';
import { cite, takeNote } from '../memory/index.ts';
import { updateThread } from '../threads/index.ts';

const BEES = { memories: [{ quote: 'I keep bees', text: 'The user keeps bees.' }] };

const consolidated = (t: Rig) =>
  sqlOn(t.ctx).column<string>(`SELECT DISTINCT threadId FROM memory_block WHERE level = 'episode'`);
const status = (t: Rig) => t.call('consolidation.status', {});

/** One conversation for each of the last `count` days. */
function importDays(t: Rig, count: number) {
  t.ctx.store.transaction(() => {
    for (let day = 0; day < count; day++)
      pastConversation(t.ctx, [`I keep bees, day ${day}.`, 'Good.'], {
        origin: 'import',
        importId: 'imp',
        createdAt: t.ctx.clock.now() - (day + 1) * DAY,
      });
  });
}

async function live(t: Rig, minutes: number) {
  for (let minute = 0; minute < minutes; minute++) await t.advance(MINUTE);
}

test('a conversation is consolidated once it has ended or gone quiet; a fork or an incognito one never is', async () => {
  const t = testEngine({ model: consolidator() });
  const [quiet, ended] = [pastConversation(t.ctx, ['Hello']).thread.id, pastConversation(t.ctx, ['Goodbye']).thread.id];
  pastConversation(t.ctx, ['A secret'], { incognito: true });
  pastConversation(t.ctx, ['A task'], { kind: 'fork', parentId: quiet });
  updateThread(t.ctx, ended, { closedAt: t.ctx.clock.now() });
  await t.advance(MINUTE);
  expect(consolidated(t)).toEqual([ended]);
  await t.advance(5 * MINUTE);
  expect(consolidated(t).sort()).toEqual([quiet, ended].sort());
  expect(await status(t)).toMatchObject({ pending: 0 });
});

test('after prose, cut-off JSON and a rate limit, the failure shows, and a retry skips nothing', async () => {
  const model = scriptedModel((request) => {
    if (request.purpose !== 'extract') return consolidationReply(request);
    if (model.requests.length === 2) return 'The user seems to keep bees.';
    if (model.requests.length === 3) return { content: [{ type: 'text', text: '{"memories": [{' }], stop: 'cut-off' };
    throw new ReverieError('rate-limited', 'Too many requests.');
  });
  const t = testEngine({ model });
  const { thread } = pastConversation(t.ctx, ['I keep bees'], { title: 'Hives' });
  await live(t, 30);
  expect(model.requests).toHaveLength(7);
  expect((await status(t)).setbacks).toMatchObject([
    { threadId: thread.id, title: 'Hives', failure: { code: 'rate-limited' }, retryAt: expect.any(Number) },
  ]);

  model.script = (request) => consolidationReply(request, BEES);
  await t.call('consolidation.retry', {});
  await t.idle();
  expect(await status(t)).toMatchObject({ pending: 0, setbackCount: 0 });
  expect(await t.call('proposals.count', {})).toMatchObject({ pending: 1 });
});

test('a reply that leaves out a part is refused, and that conversation does not block the rest', async () => {
  const t = testEngine({
    model: scriptedModel((request) =>
      promptOf(request).includes('poison') ? '{}' : consolidationReply(request, BEES),
    ),
  });
  const bad = pastConversation(t.ctx, ['poison', 'No.']).thread;
  pastConversation(t.ctx, ['I keep bees']);
  expect(await t.call('consolidation.run', {})).toMatchObject({
    conversations: 1,
    proposals: 1,
    pending: 1,
    failures: [{ code: 'bad-reply', threadId: bad.id }],
  });
});

test('work pauses at the daily budget, says so, and goes on the next day', async () => {
  const model = consolidator({}, { usdPerMillion: { input: 1500, output: 1500 } });
  const t = testEngine({ model });
  for (const text of ['One', 'Two', 'Three']) pastConversation(t.ctx, [text]);
  await live(t, 20);
  expect(model.requests).toHaveLength(2);
  expect(await status(t)).toMatchObject({ pausedByBudget: true, pending: 2, setbackCount: 0 });
  expect((await t.call('consolidation.run', {})).failures).toMatchObject([{ code: 'over-budget' }]);
  await t.advance(DAY);
  expect(await status(t)).toMatchObject({ pending: 1 });
});

test('an import waits for a choice, and its estimate is close to what is then spent', async () => {
  const model = consolidator(BEES);
  const t = testEngine({ model });
  importDays(t, 45);
  await t.advance(HOUR);
  await t.call('consolidation.run', {});
  expect(model.requests).toEqual([]);
  expect(await status(t)).toMatchObject({
    pending: 0,
    imports: [{ importId: 'imp', conversations: 45, choice: null }],
  });
  const { all, recent } = await t.call('consolidation.estimate', { importId: 'imp' });
  expect([all.conversations, all.messages, recent.conversations]).toEqual([45, 90, 31]);

  for (const [choice, done] of [
    ['none', 0],
    ['recent', 31],
    ['all', 45],
  ] as const) {
    await t.call('consolidation.choose', { importId: 'imp', choice });
    await t.idle();
    expect(consolidated(t)).toHaveLength(done);
  }
  const { today } = await t.call('spend.summary', {});
  expect(today.calls).toBe(all.calls);
  expect(all.costUsd / today.costUsd).toBeGreaterThan(1);
  expect(all.costUsd / today.costUsd).toBeLessThan(4);
  expect(selectProposals(t.ctx, 'TRUE')).toMatchObject([{ origin: 'import', batchId: 'imp' }]);
  await expect(t.call('consolidation.choose', { importId: 'nothing', choice: 'all' })).rejects.toMatchObject({
    code: 'not-found',
  });
});

test('a choice made at no cost, with no model, is asked for again before a model is paid', async () => {
  const t = testEngine();
  importDays(t, 3);
  await t.call('consolidation.choose', { importId: 'imp', choice: 'all' });
  await t.idle();
  expect(consolidated(t)).toHaveLength(3);
  const model = (t.models.model = consolidator());
  await t.advance(HOUR);
  expect(model.requests).toEqual([]);
  expect(await t.call('consolidation.estimate', { importId: 'imp' })).toMatchObject({
    choice: null,
    all: { conversations: 3, calls: 6 },
  });
});

test('a choice made for a model on this machine is asked for again before one elsewhere reads the import', async () => {
  const t = testEngine({ model: consolidator({}, { onMachine: true }), lifetime: 'short' });
  const said = ['harbour', 'market'].map((place) => ({
    conversation: place,
    role: 'user',
    content: `I keep bees by the ${place}, under the limes.`,
  }));
  const { id: importId } = await t.call('imports.run', { paths: [folderOf({ 'said.jsonl': jsonLines(...said) })] });
  await t.call('consolidation.choose', { importId, choice: 'all' });
  const model = (t.models.model = scriptedModel((request) =>
    request.role === 'dream' ? dreamReply(request, /bees/, 'Keeps bees.') : consolidationReply(request),
  ));
  const purposes = async () => {
    await t.call('consolidation.run', {});
    await t.call('dream.run', {});
    return model.requests.flatMap((request) => (promptOf(request).includes('bees') ? request.role : []));
  };
  expect(await purposes()).toEqual([]);
  expect(await t.call('consolidation.estimate', { importId })).toMatchObject({ choice: null });

  // Each role is held to where its own model runs.
  const info = model.describe('dream');
  model.describe = (role) => ({ ...info, onMachine: role === 'consolidation' });
  expect(new Set(await purposes())).toEqual(new Set(['consolidation']));

  model.describe = () => info;
  await t.call('consolidation.choose', { importId, choice: 'all' });
  expect(await purposes()).toContain('dream');
});

test(
  'a model that always fails gets a few of 5,000 imported conversations, and a live one still gets its turn',
  { timeout: 60_000 },
  async () => {
    const model = scriptedModel((request) =>
      promptOf(request).includes('bees') ? 'No.' : consolidationReply(request),
    );
    const t = testEngine({ model });
    importDays(t, 5000);
    await t.call('consolidation.choose', { importId: 'imp', choice: 'all' });
    pastConversation(t.ctx, ['Hello']);
    await live(t, 10);
    expect(model.requests.length).toBeLessThanOrEqual(10 * 3 * 2 + 2);
    expect(await status(t)).toMatchObject({ pending: 5000, setbackCount: 10 });
  },
);

test('a faded note is archived and still found on request; a long-term memory never goes by age', async () => {
  const t = testEngine();
  const note = takeNote(t.ctx, { type: 'observation', text: 'The oven runs hot.', origin: 'agent' });
  const memory = await t.call('memory.remember', { text: 'The user keeps bees.' });
  const found = async (archived: boolean) => (await t.call('recall.search', { cue: 'oven', archived })).hits.length;
  await t.advance(7 * DAY);
  expect(await found(false)).toBe(1);
  await t.advance(DAY);
  expect([await found(false), await found(true)]).toEqual([0, 1]);
  await t.advance(3650 * DAY);
  expect([note, memory].map(({ id }) => getBlock(t.ctx, THE_USER, id).status)).toEqual(['archived', 'active']);
});

test('a note that keeps being cited is proposed for promotion once, and waits for the verdict', async () => {
  const t = testEngine({ settings: { review: 'manual' } });
  const { id } = takeNote(t.ctx, { type: 'observation', text: 'The oven runs hot.', origin: 'agent' });
  for (let count = 0; count < 3; count++) {
    expect(selectProposals(t.ctx, 'TRUE')).toEqual([]);
    cite(t.ctx, THE_USER, [id], null);
    await t.advance(DAY);
  }
  await t.advance(60 * DAY);
  expect(selectProposals(t.ctx, 'TRUE')).toMatchObject([{ change: { kind: 'promote', targetId: id }, stale: false }]);
  expect(getBlock(t.ctx, THE_USER, id)).toMatchObject({ tier: 'stm', status: 'active' });
});
