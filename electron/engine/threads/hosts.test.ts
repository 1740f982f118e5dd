import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { SECOND } from '#shared/time.ts';
import { testEngine } from '../../testing/engine.ts';
import { scriptedModel, toolCall } from '../../testing/scripted-model.ts';
import { selectThreads } from '../../testing/sql.ts';
import { queueJob, runJob } from './jobs.ts';

const LIMIT = 2;
const HOSTS = 4;
const breathe = () => new Promise(setImmediate);

const event = fc.record({
  what: fc.constantFrom(
    'ask',
    'ask',
    'ask too',
    'run job',
    'run job',
    'queue job',
    'finish',
    'tick',
    'stall',
    'kill',
    'close',
  ),
  slot: fc.nat(HOSTS - 1),
  lifetime: fc.constantFrom('short', 'short', 'long'),
});

test('whoever waits for a thread sees it end, however other hosts start, stall, close and die', async () => {
  await fc.assert(
    fc.property(fc.array(event, { minLength: 15, maxLength: 30 }), async (events) => {
      const held = [];
      const hold = (signal) =>
        new Promise((resolve) => {
          held.push(resolve);
          signal?.addEventListener('abort', resolve);
        });
      const model = scriptedModel(async ({ purpose, messages }) => {
        await hold();
        return purpose === 'chat' && messages.length === 1
          ? [toolCall('fork', { title: 'Part', task: 'Work', wait: true })]
          : 'Done.';
      });
      const features = [{ handlers: {}, jobs: { trial: { run: (_, { signal }) => hold(signal).then(() => 'done') } } }];
      const job = { job: 'trial', title: 'A trial' };
      // It only looks on, so it must run nothing.
      const onlooker = testEngine({ lifetime: 'short', settings: { maxThreads: LIMIT, capture: 'manual' } });
      const hosts = new Map();
      const waits = new Set();
      let lastMessageId;

      function wait(host, promise) {
        const entry = { host, error: null };
        waits.add(entry);
        promise.then(
          () => waits.delete(entry),
          (error) => (entry.error = error),
        );
      }
      function pass(ms, stalled) {
        for (const host of [onlooker, ...hosts.values()]) host.skip(ms);
        for (const host of hosts.values()) if (host !== stalled) host.tick();
      }

      for (const { what, slot, lifetime } of events) {
        const host =
          hosts.get(slot) ??
          testEngine({ home: onlooker.home, now: onlooker.ctx.clock.now(), lifetime, model, features });
        hosts.set(slot, host);
        if (what === 'ask') lastMessageId = (await host.call('chat.send', { text: 'Go', threadId: 'new' })).messageId;
        if (what.startsWith('ask') && lastMessageId) wait(host, host.call('chat.answer', { messageId: lastMessageId }));
        if (what === 'run job') wait(host, runJob(host.ctx, job));
        if (what === 'queue job') queueJob(host.ctx, job);
        if (what === 'finish') held.shift()?.();
        if (what === 'tick') pass(SECOND);
        if (what === 'stall') pass(61 * SECOND, host);
        if (what === 'kill') host.crash();
        if (what === 'close') await host.close();
        if (what === 'kill' || what === 'close') hosts.delete(slot);
        await breathe();
        expect(selectThreads(onlooker.ctx, `state = 'running'`).length).toBeLessThanOrEqual(LIMIT);
      }

      // No long-lived host is left to do anybody's work.
      for (const [slot, host] of hosts) {
        if (host.ctx.process.lifetime === 'short') continue;
        await host.close();
        hosts.delete(slot);
      }
      const stillWaiting = () => [...waits].filter(({ host }) => [...hosts.values()].includes(host));
      for (let round = 0; round < 200 && stillWaiting().length > 0; round++) {
        for (const release of held.splice(0)) release();
        pass(SECOND / 10);
        await breathe();
      }
      const left = stillWaiting().map(({ error }) => error ?? 'waits for ever');
      for (const host of [...hosts.values(), onlooker]) await host.close();
      expect(left).toEqual([]);
    }),
    { seed: 16, numRuns: 12, endOnFailure: true },
  );
});
