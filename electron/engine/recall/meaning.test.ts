import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { DAY } from '#shared/time.ts';
import { pastConversation } from '../../testing/builders.ts';
import { testEngine } from '../../testing/engine.ts';
import { lightEmbedder } from '../../testing/models.ts';
import { RIG_START, type Rig } from '../../testing/rig.ts';
import { importHistory, readHistories } from '../../tooling/bench/histories.ts';
import { mean } from '../../tooling/bench/report.ts';

const embedder = await lightEmbedder();
afterAll(() => embedder.close());

const HISTORY = join(import.meta.dirname, '../../../../shared/data/recall/conv-30');
const DIET = "I'm vegetarian, but I eat fish";
const PEOPLE = [
  'My sister',
  'My landlord',
  'My manager',
  'My neighbour',
  'My uncle',
  'My dentist',
  'My niece',
  'My coach',
  'My father',
  'My tutor',
];
const DOINGS = [
  'drives a blue van',
  'was born in Leeds',
  'plays the oboe',
  'collects stamps',
  'speaks Polish',
  'owns a spaniel',
  'runs marathons',
  'is afraid of heights',
  'works night shifts',
  'repairs clocks',
];

async function rememberDietAmongOthers(t: Rig) {
  await t.call('memory.remember', { text: DIET });
  for (const who of PEOPLE) for (const doing of DOINGS) await t.call('memory.remember', { text: `${who} ${doing}` });
}

test('what was just remembered is found by meaning with no app running, and only when it bears on the cue', async () => {
  const t = testEngine({ embedder, lifetime: 'short' });
  await rememberDietAmongOthers(t);
  const { hits, lexicalOnly } = await t.call('recall.context', { cue: 'What should I cook tonight?' });
  expect([hits[0]?.preview, lexicalOnly]).toEqual([DIET, false]);
  expect(hits.length).toBeLessThan(10);
  for (const cue of ['Suggest a restaurant for dinner', 'Give me a recipe']) {
    const advice = await t.call('recall.context', { cue });
    expect(advice.text).toContain(DIET);
    expect(advice.hits.length).toBeLessThanOrEqual(3);
  }
  for (const cue of ['What is the derivative of a logarithm?', 'Explain TCP congestion control', 'thanks!'])
    expect((await t.call('recall.context', { cue })).text).toBe('');
});

test('a lone memory is given when it is relevant, and not otherwise', async () => {
  const t = testEngine({ embedder, lifetime: 'short' });
  await t.call('memory.remember', { text: DIET });
  expect((await t.call('recall.context', { cue: 'What should I cook tonight?' })).text).toContain(DIET);
  expect((await t.call('recall.context', { cue: 'How do I rebase a branch?' })).text).toBe('');
});

test('an old message that speaks of yesterday is not taken for what was said yesterday', async () => {
  const t = testEngine({ embedder });
  pastConversation(t.ctx, ['As I said yesterday, it rained'], { createdAt: RIG_START - 800 * DAY });
  pastConversation(t.ctx, ['The kiln is fixed'], { createdAt: RIG_START - DAY });
  await t.advance(0);
  await t.idle();
  const { hits, unembedded } = await t.call('recall.search', { cue: 'What did I say yesterday' });
  expect([hits[0]?.preview, unembedded]).toEqual(['The kiln is fixed', 0]);
});

test('on a long history most evidence is in the first ten, and a memory still stands out', async ({ skip }) => {
  const [history] = readHistories(HISTORY);
  if (!history) return skip('The recall data is not beside this checkout.');
  const t = testEngine({ embedder, lifetime: 'short' });
  await rememberDietAmongOthers(t);
  await importHistory(t, history);
  const shares = [];
  for (const { cue, evidence } of history.questions) {
    const { hits } = await t.call('recall.search', { cue, level: 'message' });
    shares.push(mean(evidence.map((id) => Number(hits.some(({ externalId }) => externalId === id)))));
  }
  expect(mean(shares)).toBeGreaterThan(0.8);
  expect((await t.call('recall.context', { cue: 'What should I cook tonight?' })).text).toContain(DIET);
  expect((await t.call('recall.context', { cue: 'What is the boiling point of tungsten?' })).text).toBe('');
});
