import { expect, test } from 'vitest';
import type { TraceNode } from '#shared/api/memory.ts';
import { DAY, HOUR } from '#shared/time.ts';
import { pastConversation } from '../../../testing/builders.ts';
import { consolidator, type Plan } from '../../../testing/consolidator.ts';
import { testEngine } from '../../../testing/engine.ts';
import { promptOf } from '../../../testing/scripted-model.ts';
import { selectProposals } from '../../../testing/sql.ts';
import { THE_USER } from '../../data/index.ts';
import { coreMemory } from '../../memory/index.ts';
import { decide } from '../../review/index.ts';

const NURSE = { quote: 'I am a nurse', text: 'The user is a nurse.', confidence: 0.95 };
const LEEDS = { quote: 'I live in Leeds', text: 'The user lives in Leeds.', confidence: 0.95 };
const BOTH = { text: 'The user is a nurse in Leeds.', from: ['is a nurse', 'lives in Leeds'] };

function setUp(plan: Plan) {
  const model = consolidator(plan);
  const t = testEngine({ model, settings: { coreTokens: 50, review: 'manual' } });
  const pending = () => selectProposals(t.ctx, `state = 'pending' ORDER BY seq`);
  const approve = () => pending().map(({ id }) => decide(t.ctx, id, { decision: 'approve', by: 'user' }));
  return {
    t,
    pending,
    approve,
    prompts: () => model.requests.filter(({ purpose }) => purpose === 'distil').map(promptOf),
    core: () => coreMemory(t.ctx, THE_USER).blocks.map(({ text }) => text),
    learn: async (text: string) => {
      t.skip(DAY);
      pastConversation(t.ctx, [text, 'I see.']);
      await t.call('consolidation.run', {});
      approve();
    },
  };
}

test('related knowledge is proposed once as one core statement, which traces to the quoted messages', async () => {
  const { t, learn, approve, core, prompts } = setUp({ memories: [NURSE, LEEDS], core: [BOTH] });
  await learn('I am a nurse and I live in Leeds.');
  await t.call('consolidation.run', {});
  expect(core()).toEqual([]);
  const id = approve()[0]?.blockIds[0] ?? '';
  expect(core()).toEqual([BOTH.text]);

  const quotes = (node: TraceNode): (string | null)[] =>
    node.level === 'message' ? [node.quote] : node.sources.flatMap(quotes);
  expect(quotes(await t.call('memory.trace', { id })).filter(Boolean)).toEqual([NURSE.quote, LEEDS.quote]);
  await t.call('consolidation.run', {});
  expect(prompts()).toHaveLength(1);
});

test('doubtful knowledge is weighed for core only when it recurs', async () => {
  const { t, learn, approve, core, prompts } = setUp({
    memories: [{ ...NURSE, confidence: 0.6 }],
    core: [{ text: NURSE.text, from: ['nurse'] }],
  });
  await learn('I am a nurse, sort of.');
  await t.advance(HOUR);
  expect(prompts()).toEqual([]);
  await learn('As I said, I am a nurse.');
  await t.advance(HOUR);
  approve();
  expect(prompts()).toEqual([expect.stringContaining('conversations="2"')]);
  expect(core()).toEqual([NURSE.text]);
});

test('when core is full, a promotion comes with a demotion', async () => {
  const { t, learn, pending, approve, core } = setUp({ memories: [NURSE, LEEDS], core: [BOTH] });
  const [older, newer] = ['Be brief. ', 'Be blunt. '].map((wish) => wish.repeat(9).trim());
  const { id } = await t.call('memory.remember', { text: older ?? '', level: 'core' });
  await t.call('memory.remember', { text: newer ?? '', level: 'core' });
  await learn('I am a nurse and I live in Leeds.');
  await t.call('consolidation.run', {});
  expect(pending()).toMatchObject([{ displacedIds: [id] }]);
  approve();
  expect(core()).toEqual([newer, BOTH.text]);
});

test('a statement that rests on nothing, or could never fit, is dropped', async () => {
  const { t, learn, pending } = setUp({
    memories: [NURSE],
    core: [
      { text: 'The user is a king.', from: ['king'] },
      { text: 'A nurse. '.repeat(40), from: ['nurse'] },
    ],
  });
  await learn('I am a nurse.');
  expect(await t.call('consolidation.run', {})).toMatchObject({ calls: 1, failures: [] });
  expect(pending()).toEqual([]);
});

test('a core statement is brought up to date when the knowledge under it is superseded', async () => {
  const york = {
    quote: 'moved to York',
    text: 'The user lives in York.',
    relation: 'replaces',
    known: 'lives in Leeds',
    confidence: 0.7,
  } as const;
  const plan: Plan = { memories: [NURSE, LEEDS, york], core: [BOTH] };
  const { t, learn, approve, core } = setUp(plan);
  await learn('I am a nurse and I live in Leeds.');
  await t.call('consolidation.run', {});
  approve();
  plan.core = [{ text: 'The user is a nurse in York.', from: ['lives in York'], replaces: ['nurse in Leeds'] }];
  await learn('I moved to York.');
  await t.advance(HOUR);
  approve();
  expect(core()).toEqual(['The user is a nurse in York.']);
});

test.each([
  { how: 'promoted', from: ['is a nurse'] },
  { how: 'joined with what lasts', from: BOTH.from },
])('knowledge that lapses keeps its end when it is $how, and the distiller is told it', async ({ from }) => {
  const { t, learn, approve, prompts } = setUp({
    memories: [{ ...NURSE, validUntil: '2026-12-31' }, LEEDS],
    core: [{ text: 'The user nurses.', from }],
  });
  await learn('I am a nurse until the end of the year, and I live in Leeds.');
  await t.call('consolidation.run', {});
  approve();
  expect(prompts()[0]).toMatch(/<today>2026-05-1\d<\/today>[^]*until="2026-12-31"/);
  expect(coreMemory(t.ctx, THE_USER).blocks).toMatchObject([{ validUntil: Date.parse('2026-12-31T23:59:59.999') }]);
});
