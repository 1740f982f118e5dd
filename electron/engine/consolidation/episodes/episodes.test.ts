import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { ReverieError } from '#shared/errors.ts';
import { MADE_WITHOUT_MODEL } from '#shared/memory.ts';
import { MINUTE } from '#shared/time.ts';
import { pastConversation } from '../../../testing/builders.ts';
import { consolidationReply, consolidator } from '../../../testing/consolidator.ts';
import { testEngine } from '../../../testing/engine.ts';
import type { Rig } from '../../../testing/rig.ts';
import { promptOf, scriptedModel } from '../../../testing/scripted-model.ts';
import { selectBlocks, sqlOn } from '../../../testing/sql.ts';
import { messagesAfter, sourcesOf, THE_USER } from '../../data/index.ts';
import { estimateTokens } from '../../kernel/index.ts';
import { appendMessage } from '../../memory/index.ts';
import { episodesCovering } from './covering.ts';
import { mendTree } from './tree.ts';

const turns = (count: number, padding = 0) =>
  Array.from({ length: count }, (_, index) => `Turn ${index}.${' And so on.'.repeat(padding)}`);
const episodesOf = (t: Rig, threadId: string) =>
  selectBlocks(t.ctx, `threadId = ? AND level = 'episode' ORDER BY position, height`, threadId);
const say = (t: Rig, threadId: string, text: string, unlisted = false) =>
  appendMessage(t.ctx, { threadId, text, unlisted, role: 'user', origin: 'chat' });

function forget(t: Rig, threadId: string, id: string | undefined) {
  sqlOn(t.ctx).run('DELETE FROM memory_block WHERE id = ?', id ?? '');
  mendTree(t.ctx, threadId);
}

/** Walks down from the one root, and gives the messages that it meets, in order. */
function messagesUnderRoot(t: Rig, threadId: string): string[] {
  const children = new Map(
    episodesOf(t, threadId).map(({ id }) => [id, sourcesOf(t.ctx, THE_USER, id).map(({ blockId }) => blockId)]),
  );
  const below = new Set([...children.values()].flat());
  const roots = [...children.keys()].filter((id) => !below.has(id));
  expect(roots.length).toBe(Math.min(1, children.size));
  expect([...children.values()].every(({ length }) => length === 2 || (length === 1 && children.size === 1))).toBe(
    true,
  );
  const leaves = (id: string): string[] => children.get(id)?.flatMap(leaves) ?? [id];
  return roots.flatMap(leaves);
}

const listed = (t: Rig, threadId: string) =>
  messagesAfter(t.ctx, THE_USER, threadId, -1, -1)
    .filter(({ status }) => status === 'active')
    .map(({ id }) => id);

test.each([
  { messages: 10, padding: 0, most: 6 },
  { messages: 10, padding: 2000, most: 6 },
  { messages: 100, padding: 0, most: 20 },
  { messages: 100, padding: 1000, most: 20 },
])(
  '$messages messages, padded by $padding sentences, take at most $most calls',
  async ({ messages, padding, most }) => {
    const model = consolidator();
    const t = testEngine({ model });
    const { thread } = pastConversation(t.ctx, turns(messages, padding));
    expect(await t.call('consolidation.run', {})).toMatchObject({ conversations: 1, failures: [], pending: 0 });
    expect(model.requests.length).toBeLessThanOrEqual(most);
    expect(messagesUnderRoot(t, thread.id)).toEqual(listed(t, thread.id));
    expect(new Set(episodesOf(t, thread.id).map(({ madeBy }) => madeBy))).toEqual(new Set(['scripted']));
    expect(
      messagesAfter(t.ctx, THE_USER, thread.id, -1, -1).every(({ summary }) => (summary !== null) === padding > 0),
    ).toBe(true);
  },
);

test(
  '10,000 messages go through with bounded prompts, and one more redoes only the path to the root',
  { timeout: 240_000 },
  async () => {
    const model = consolidator();
    const t = testEngine({ model, lifetime: 'short' });
    const { thread } = pastConversation(t.ctx, turns(10_000));
    await t.call('consolidation.run', {});
    expect(Math.max(...model.requests.map((request) => estimateTokens(promptOf(request))))).toBeLessThan(3000);
    expect(model.requests.length).toBeLessThan(700);

    model.requests.length = 0;
    say(t, thread.id, 'One more thing.');
    await t.call('consolidation.run', {});
    expect(model.requests.map(({ purpose }) => purpose)).toEqual(['merge', 'extract']);
    expect(model.requests.flatMap((request) => promptOf(request).match(/<part /g) ?? []).length).toBeLessThanOrEqual(
      Math.log2(10_000),
    );
    expect(messagesUnderRoot(t, thread.id)).toEqual(listed(t, thread.id));
  },
);

test('every request fits the window of a small model, even with a paste of twenty windows', async () => {
  const model = consolidator({}, { contextTokens: 4096 });
  const t = testEngine({ model });
  for (const text of turns(60, 8)) await t.call('memory.remember', { text });
  pastConversation(t.ctx, [...turns(12, 300), 'A line of a log.\n'.repeat(20_000), ...turns(30)]);
  expect(await t.call('consolidation.run', {})).toMatchObject({ failures: [], pending: 0 });
  expect(new Set(model.requests.map(({ purpose }) => purpose))).toEqual(new Set(['merge', 'extract', 'distil']));
  for (const request of model.requests)
    expect(estimateTokens(request.system + promptOf(request)) * 1.3 + request.maxTokens).toBeLessThan(4096);
});

test('with no model episodes are extracts, which keep their ids and are redone once there is one', async () => {
  const t = testEngine();
  const { thread } = pastConversation(t.ctx, ['Oi. Moro em Recife desde criança.', 'Que bom!', 'ok', 'Até logo.']);
  await t.advance(10 * MINUTE);
  const extracts = episodesOf(t, thread.id);
  expect(extracts.map(({ madeBy }) => madeBy)).toEqual(Array(3).fill(MADE_WITHOUT_MODEL));
  expect(extracts[1]?.text).toContain('user: Moro em Recife desde criança.');

  t.models.model = consolidator({ memories: [{ quote: 'Moro em Recife', text: 'O usuário mora em Recife.' }] });
  await t.advance(MINUTE);
  expect(episodesOf(t, thread.id)).toMatchObject(extracts.map(({ id }) => ({ id, madeBy: 'scripted' })));
  expect(await t.call('proposals.count', {})).toMatchObject({ pending: 1 });
});

test('episodes cover the old turns without a gap, within a budget, the newest in most detail', async () => {
  const t = testEngine({ model: consolidator() });
  const { thread } = pastConversation(t.ctx, turns(200));
  expect(episodesCovering(t.ctx, THE_USER, thread.id, 151, 400)).toEqual({ episodes: [], coveredUntil: 0 });
  await t.call('consolidation.run', {});

  const { episodes, coveredUntil } = episodesCovering(t.ctx, THE_USER, thread.id, 151, 400);
  const sizes = episodes.map(({ position, lastPosition }) => (lastPosition ?? 0) + 1 - (position ?? 0));
  expect(coveredUntil).toBe(151);
  expect(episodes.map(({ position }) => position)).toEqual([
    0,
    ...episodes.map(({ lastPosition }) => (lastPosition ?? 0) + 1).slice(0, -1),
  ]);
  expect(episodes.at(-1)).toMatchObject({ position: 150, lastPosition: 151 });
  expect(sizes[0]).toBeGreaterThan(8);
  expect(estimateTokens(episodes.map(({ text }) => text).join('\n'))).toBeLessThan(400);
  expect(episodesCovering(t.ctx, THE_USER, thread.id, 151, 1).episodes).toHaveLength(1);
});

test('a forgotten word leaves even the summaries that only shared a call with it, and nothing is extracted again', async () => {
  const leaky = scriptedModel((request) =>
    consolidationReply(request).replaceAll('A summary', /zorvantic/.exec(promptOf(request))?.[0] ?? 'A summary'),
  );
  const t = testEngine({ model: leaky });
  const { thread, messages } = pastConversation(t.ctx, [...turns(6, 200), 'My locker word is zorvantic.', 'Noted.']);
  const holding = () => selectBlocks(t.ctx, `text LIKE '%zorvantic%' OR summary LIKE '%zorvantic%'`).length;
  await t.call('consolidation.run', {});
  expect(holding()).toBeGreaterThan(10);

  forget(t, thread.id, messages[6]?.id);
  expect(holding()).toBe(0);
  leaky.requests.length = 0;
  await t.advance(10 * MINUTE);
  expect(leaky.requests.map(({ purpose }) => purpose)).toEqual(['merge']);
});

test('what the model writes about a message that was forgotten meanwhile is thrown away', async () => {
  const model = consolidator();
  const t = testEngine({ model });
  const { thread, messages } = pastConversation(t.ctx, ['My locker word is zorvantic.', ...turns(3)]);
  model.script = (request) => {
    if (!promptOf(request).includes('zorvantic')) return consolidationReply(request);
    forget(t, thread.id, messages[0]?.id);
    return consolidationReply(request).replaceAll('A summary', 'zorvantic');
  };
  expect(await t.call('consolidation.run', {})).toMatchObject({ failures: [], pending: 0 });
  expect(selectBlocks(t.ctx, `text LIKE '%zorvantic%'`)).toEqual([]);
});

test('a message that arrives during a call is not left under a summary that lacks it', async () => {
  const model = consolidator();
  const t = testEngine({ model });
  const { thread } = pastConversation(t.ctx, turns(3));
  model.script = (request) => {
    if (model.requests.length === 1) say(t, thread.id, 'A late turn.');
    return consolidationReply(request);
  };
  await t.call('consolidation.run', {});
  await t.call('consolidation.run', {});
  expect(messagesUnderRoot(t, thread.id)).toHaveLength(4);
  expect(
    model.requests
      .filter(({ purpose }) => purpose === 'merge')
      .map(promptOf)
      .at(-1),
  ).toContain('A late turn.');
});

const Happening = fc.oneof(
  fc.record({ append: fc.integer({ min: 1, max: 25 }), unlisted: fc.boolean() }),
  fc.record({ forget: fc.nat() }),
  fc.record({ stopAtCall: fc.integer({ min: 1, max: 6 }), by: fc.constantFrom('crash', 'failure') }),
);

test(
  'whatever is appended, forgotten or interrupted, each message ends under exactly one root and is extracted from once',
  { timeout: 120_000 },
  async () => {
    const property = fc.property(fc.array(Happening, { minLength: 3, maxLength: 10 }), async (happenings) => {
      const said = turns(250).map((quote) => ({ quote, text: quote }));
      const model = consolidator({ memories: said }, { contextTokens: 4096 });
      const answer = model.script;
      let t = testEngine({ model });
      const { id } = pastConversation(t.ctx, []).thread;
      let next = 0;

      for (const happening of happenings) {
        if ('append' in happening) {
          if (happening.unlisted) say(t, id, 'A notification.', true);
          for (let count = 0; count < happening.append; count++) say(t, id, `Turn ${next++}.`);
        } else if ('forget' in happening) {
          forget(t, id, listed(t, id)[happening.forget % listed(t, id).length]);
        } else {
          const { promise: reached, resolve } = Promise.withResolvers<'crash'>();
          let calls = 0;
          model.script = (request, onText) => {
            if (++calls < happening.stopAtCall) return answer(request, onText);
            if (happening.by === 'failure') throw new ReverieError('overloaded', 'Busy.');
            resolve('crash');
            return new Promise(() => undefined);
          };
          if ((await Promise.race([t.call('consolidation.run', {}), reached])) === 'crash') {
            t.crash();
            t = testEngine({ model, home: t.home });
          }
          expect(messagesUnderRoot(t, id)).toEqual(listed(t, id));
          model.script = answer;
          await t.advance(0);
        }
      }

      await t.advance(MINUTE);
      expect(await t.call('consolidation.run', {})).toMatchObject({ failures: [], pending: 0 });
      expect(messagesUnderRoot(t, id)).toEqual(listed(t, id));
      expect(episodesOf(t, id).filter(({ madeBy }) => madeBy === MADE_WITHOUT_MODEL)).toEqual([]);
      expect(sqlOn(t.ctx).column<string>('SELECT blockId FROM proposal_source').sort()).toEqual(listed(t, id).sort());
    });
    await fc.assert(property, { seed: 4, numRuns: 10 });
  },
);
