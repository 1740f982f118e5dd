import { expect, test } from 'vitest';
import { ReverieError } from '#shared/errors.ts';
import { DAY, HOUR, MINUTE } from '#shared/time.ts';
import { testEngine } from '../../testing/engine.ts';
import { scriptedModel, toolCall } from '../../testing/scripted-model.ts';
import { readMark, writeMark } from '../data/index.ts';
import { callModel } from '../models/index.ts';
import { findJob, queueJob } from './jobs.ts';
import { LEASE_MS } from './leases.ts';
import { moveThread } from './lifecycle.ts';
import { plan, STARVING_MS } from './plan.ts';

const withJob = (run) => [{ handlers: {}, jobs: { trial: { run } } }];
const TRIAL = { job: 'trial', title: 'A trial' };
const contender = (id, priority, ticket, queuedAt = 0) => ({ id, priority, ticket, queuedAt, favoured: 0 });
const ids = (threads) => threads.map(({ id }) => id);

test('slots go by priority and then by arrival, and only a higher priority suspends', () => {
  const ready = [
    contender('job', 5, 1),
    contender('late fork', 8, 3),
    contender('fork', 8, 2),
    contender('chat', 10, 4),
  ];
  expect(ids(plan([], ready, 3, 0).start)).toEqual(['chat', 'fork', 'late fork']);
  expect(ids(plan([contender('a', 8, 9), contender('b', 5, 8)], ready, 2, 0).suspend)).toEqual(['b']);
});

test('a starving job gets a slot, but a whole backlog cannot crowd out chat', () => {
  const running = [contender('a', 10, 1), contender('b', 10, 2), contender('c', 10, 3)];
  const backlog = [contender('old', 5, 4), contender('older', 5, 5, -1)];
  expect(plan(running, backlog, 3, STARVING_MS - 2).start).toEqual([]);
  const { start } = plan(running, backlog, 3, STARVING_MS);
  expect(ids(start)).toEqual(['older']);
  expect(plan([...running.slice(0, 2), ...start], backlog.slice(0, 1), 3, HOUR).start).toEqual([]);
});

test('an illegal move is refused', () => {
  const t = testEngine({ lifetime: 'short' });
  expect(() => moveThread(t.ctx, queueJob(t.ctx, TRIAL).id, 'waiting')).toThrow(/cannot become waiting/);
});

test('a failing job is tried three times with growing waits, then waits for the user', async () => {
  let runs = 0;
  const t = testEngine({
    features: withJob(() =>
      ++runs > 3 ? Promise.resolve('done') : Promise.reject(new ReverieError('bad-reply', 'Prose.')),
    ),
  });
  const { id } = queueJob(t.ctx, TRIAL);
  const after = async (ms) => (await t.advance(ms), runs);

  expect([await after(0), await after(MINUTE), await after(MINUTE), await after(MINUTE)]).toEqual([1, 2, 2, 3]);
  expect(queueJob(t.ctx, TRIAL)).toMatchObject({ state: 'failed', failure: { message: 'Prose.' } });
  await t.call('threads.retry', { id });
  await t.idle();
  expect(findJob(t.ctx, 'trial').state).toBe('done');
});

test('background work pauses at the daily budget, saying so, and goes on the next day', async () => {
  const model = scriptedModel(() => ({
    content: [],
    usage: { inputTokens: 1, cachedTokens: 0, outputTokens: 1, costUsd: 0.6 },
  }));
  const t = testEngine({
    model,
    features: withJob(async (ctx, run) => {
      while (model.requests.length < 3)
        await callModel(ctx, { role: 'consolidation', purpose: 'trial', system: '', messages: [], maxTokens: 1 }, run);
      return 'done';
    }),
  });
  queueJob(t.ctx, TRIAL);
  await t.advance(0);
  expect(findJob(t.ctx, 'trial')).toMatchObject({ state: 'queued', failure: { code: 'over-budget' } });
  expect((await t.call('spend.summary', {})).budget).toEqual({ limitUsd: 1, spentUsd: 1.2, reached: true });

  await t.advance(24 * HOUR);
  expect(findJob(t.ctx, 'trial').state).toBe('done');
});

test('a job whose host slept is taken over, and the sleeper can no longer write', async () => {
  const awake = Promise.withResolvers();
  const count = (ctx, run) => run.commit(() => writeMark(ctx, 'writes', readMark(ctx, 'writes') + 1));
  const sleeper = testEngine({ features: withJob((ctx, run) => awake.promise.then(() => (count(ctx, run), 'done'))) });
  const other = testEngine({
    home: sleeper.home,
    features: withJob((ctx, run) => (count(ctx, run), Promise.resolve('done'))),
  });
  queueJob(sleeper.ctx, TRIAL);
  sleeper.tick();

  await other.advance(LEASE_MS);
  expect(readMark(other.ctx, 'writes')).toBe(0);
  await other.advance(1);
  awake.resolve(null);
  await sleeper.idle();

  expect([findJob(other.ctx, 'trial').state, readMark(other.ctx, 'writes')]).toEqual(['done', 1]);
});

test('a short-lived host leaves background work alone', async () => {
  const t = testEngine({ lifetime: 'short', features: withJob(() => Promise.resolve('done')) });
  queueJob(t.ctx, TRIAL);
  await t.advance(HOUR);
  expect(findJob(t.ctx, 'trial').state).toBe('queued');
});

const CALL = { role: 'consolidation', purpose: 'trial', system: '', messages: [], maxTokens: 1 };
const callingJob = withJob((ctx, run) => callModel(ctx, CALL, run).then(() => 'done'));
const down = () => Promise.reject(new ReverieError('connection-lost', 'Out of reach.'));
const YEAR = 365 * DAY;

test.each([
  ['its next try', (t) => t.advance(15 * MINUTE)],
  ['an answer in chat', (t) => t.call('chat.ask', { text: 'Hello', threadId: 'new' })],
  ['a change of settings', (t) => t.call('settings.set', { chatModel: 'another' })],
])('a job outlasts an outage, saying why it waits, and goes on at %s', async (_, mend) => {
  const model = scriptedModel(down);
  const t = testEngine({ model, features: callingJob, settings: { capture: 'manual' } });
  const setbacks = async () => (await t.call('consolidation.status', {})).setbacks;
  queueJob(t.ctx, TRIAL);
  for (let hour = 0; hour < 6; hour++) await t.advance(HOUR);
  expect(await setbacks()).toMatchObject([
    { title: 'A trial', failure: { message: 'Out of reach.' }, retryAt: expect.any(Number) },
  ]);

  model.script = () => 'Back.';
  await mend(t);
  await t.idle();
  expect([findJob(t.ctx, 'trial').state, await setbacks()]).toEqual(['done', []]);
});

test('raising the budget resumes paused work at once, even if no host was up to see it', async () => {
  const options = { model: scriptedModel(() => 'Fine.'), features: callingJob };
  const t = testEngine({ ...options, settings: { dailyBudget: 0 } });
  queueJob(t.ctx, TRIAL);
  await t.advance(0);
  expect(findJob(t.ctx, 'trial').failure.code).toBe('over-budget');
  await t.close();

  const next = testEngine({ ...options, home: t.home, settings: { dailyBudget: 1 } });
  await next.advance(0);
  expect(findJob(next.ctx, 'trial').state).toBe('done');
});

test('a hold, a rate limit and a day’s spend from a clock that was a year ahead stop nothing once it is back', async () => {
  const usage = { inputTokens: 1, cachedTokens: 0, outputTokens: 1, costUsd: 5 };
  const model = scriptedModel(() => Promise.reject(new ReverieError('rate-limited', 'Slow down.')));
  const t = testEngine({ model, features: callingJob });
  t.skip(YEAR);
  queueJob(t.ctx, TRIAL);
  await t.advance(0);
  model.script = () => ({ content: [], usage });
  const { slowedUntil } = await t.call('threads.overview', {});
  await callModel(t.ctx, CALL, { thread: findJob(t.ctx, 'trial') });
  expect([findJob(t.ctx, 'trial').state, slowedUntil]).toEqual(['queued', expect.any(Number)]);

  await t.advance(-YEAR);
  expect([findJob(t.ctx, 'trial').state, (await t.call('threads.overview', {})).slowedUntil]).toEqual(['done', null]);
});

test('a clock that jumps a year ahead and back takes no thread from a live host, and sweeps nothing', async () => {
  const model = scriptedModel(({ messages }) =>
    messages.length === 1
      ? [toolCall('write_working_memory', { key: 'k', value: 'v' }), toolCall('broadcast', { text: 'news' })]
      : new Promise(() => undefined),
  );
  const app = testEngine({ model, settings: { capture: 'manual' } });
  const other = testEngine({ home: app.home });
  await app.call('conversations.create', { incognito: true });
  await app.call('chat.send', { text: 'Go', threadId: 'new' });
  await expect.poll(() => model.requests.length).toBe(2);

  for (const ms of [YEAR, MINUTE / 2, -YEAR, MINUTE / 2]) {
    await other.advance(ms);
    app.skip(ms);
    app.tick();
  }
  const { threads, runs, workingMemory, broadcasts } = await other.call('threads.overview', {});
  const chat = threads.find(({ kind }) => kind === 'conversation');
  expect(runs.filter(({ threadId }) => threadId === chat.id)).toMatchObject([{ endedAt: null }]);
  expect([workingMemory.length, broadcasts.length, (await other.call('conversations.list', {})).total]).toEqual([
    1, 1, 2,
  ]);
});
