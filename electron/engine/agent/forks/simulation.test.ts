import { expect, test } from 'vitest';
import { ReverieError } from '#shared/errors.ts';
import { UNFINISHED_STATES } from '#shared/thread.ts';
import { MINUTE, SECOND } from '#shared/time.ts';
import { testEngine } from '../../../testing/engine.ts';
import { scriptedModel, toolCall } from '../../../testing/scripted-model.ts';
import { selectThreads } from '../../../testing/sql.ts';
import { seededRandom } from '../../kernel/index.ts';

const LIMIT = 3;
const EVENTS = 1000;

test.each([1, 2, 3])(
  'through random events and crashes (seed %i), the limit holds, all comes to rest, and each result arrives once',
  async (seed) => {
    const random = seededRandom(seed);
    const pick = (items) => items[Math.floor(random() * items.length)];
    let waiting = [];
    let forks = 0;
    /** For each fork, the distinct places in its parent's prompts at which its result has stood. */
    const deliveries = new Map();
    const model = scriptedModel((request) => {
      for (const part of request.messages.flatMap(({ content }) => content)) {
        const title = part.type === 'tool-result' && /^<result>(fork\d+) /.exec(part.text)?.[1];
        if (title) deliveries.set(title, (deliveries.get(title) ?? new Set()).add(part.callId));
      }
      return new Promise((resolve, reject) => waiting.push({ resolve, reject }));
    });
    const fork = () => toolCall('fork', { title: `fork${++forks}`, task: 'work', wait: random() < 0.5 });
    const first = testEngine({ model, settings: { maxThreads: LIMIT, capture: 'manual' } });
    let t = first;
    const threads = (clause) => selectThreads(t.ctx, `job IS NULL AND ${clause}`);

    function answerOne(calm) {
      const [call] = waiting.splice(Math.floor(random() * waiting.length), 1);
      const roll = calm ? 1 : random();
      if (roll < 0.22) call?.resolve([fork(), fork()]);
      else if (roll < 0.32) call?.resolve([toolCall('broadcast', { text: 'news' })]);
      else if (roll < 0.36) call?.reject(new ReverieError('overloaded', 'Overloaded.'));
      else call?.resolve('Done.');
    }

    for (let event = 0; event < EVENTS; event++) {
      const roll = random();
      if (roll < 0.06) {
        await t.call('chat.send', {
          text: `message ${event}`,
          threadId: pick([
            ...threads(`kind = 'conversation'`)
              .map(({ id }) => id)
              .slice(-4),
            'new',
          ]),
        });
      } else if (roll < 0.08) {
        const victim = pick(
          threads(`kind = 'fork' AND parentId IN (SELECT id FROM thread WHERE kind = 'conversation')`),
        );
        if (victim) await t.call('threads.cancel', { id: victim.id });
      } else if (roll < 0.1) {
        t.crash();
        waiting = [];
        t = testEngine({ home: first.home, model, now: t.ctx.clock.now() });
        t.tick();
      } else if (roll < 0.15) {
        t.skip(20 * SECOND);
        t.tick();
      } else {
        answerOne(false);
      }
      // The next event, which may be a crash, lands after any number of the engine's own steps.
      if (random() < 0.6) await new Promise(setImmediate);
      else for (let step = random() * 30; step > 1; step--) await Promise.resolve();
      expect(selectThreads(t.ctx, `state = 'running'`).length).toBeLessThanOrEqual(LIMIT);
    }

    const unfinished = () => threads(`state IN ('${UNFINISHED_STATES.join("', '")}')`);
    for (
      let round = 0;
      round < 3000 && unfinished().length + threads(`kind = 'conversation' AND state = 'failed'`).length > 0;
      round++
    ) {
      for (const { id } of threads(`kind = 'conversation' AND state = 'failed'`))
        await t.call('chat.retry', { threadId: id });
      while (waiting.length > 0) answerOne(true);
      t.skip(MINUTE / 10);
      t.tick();
      await new Promise(setImmediate);
    }
    expect(unfinished()).toEqual([]);

    const heard = threads(`kind = 'fork' AND parentId IN (SELECT id FROM thread WHERE state = 'done')`);
    expect(heard.length).toBeGreaterThan(30);
    for (const { title, parentId } of heard) {
      const { messages } = await t.call('conversations.messages', { id: parentId, limit: 2000 });
      const notified = messages.filter(({ role, text }) => role === 'system' && text.startsWith(`${title} `)).length;
      expect(notified + (deliveries.get(title)?.size ?? 0), title).toBe(1);
    }
  },
);
