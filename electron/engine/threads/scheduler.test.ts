import { expect, test } from 'vitest';
import { ReverieError } from '#shared/errors.ts';
import { HOUR, MINUTE } from '#shared/time.ts';
import { testEngine } from '../../testing/engine.ts';
import { scriptedModel } from '../../testing/scripted-model.ts';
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
