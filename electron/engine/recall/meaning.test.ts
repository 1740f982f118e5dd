import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { DAY } from '#shared/time.ts';
import { calibrate } from '../../adapters/llama/calibrate.ts';
import { pastConversation } from '../../testing/builders.ts';
import { testEngine } from '../../testing/engine.ts';
import { lightEmbedder } from '../../testing/models.ts';
import { type Rig, RIG_START } from '../../testing/rig.ts';
import { scriptedModel } from '../../testing/scripted-model.ts';
import { importHistory, readHistories } from '../../tooling/bench/histories.ts';
import { mean } from '../../tooling/bench/report.ts';
import { THE_USER } from '../data/index.ts';
import type { Embedder } from '../ports/embedder.ts';
import { similarTo } from './similar.ts';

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

/** The same model, with every cosine pressed into the range from 0.8 to 1, as those of E5 are. */
const leaning = (vector: Float32Array) =>
  Float32Array.of(...vector.map((value) => value * Math.sqrt(0.2)), Math.sqrt(0.8));
const pressed: Embedder = {
  name: 'pressed',
  fingerprint: 'pressed',
  dimensions: embedder.dimensions + 1,
  embedQuery: async (text) => leaning(await embedder.embedQuery(text)),
  embedDocuments: async (texts) => (await embedder.embedDocuments(texts)).map((chunks) => chunks.map(leaning)),
  calibrate: () => calibrate(pressed),
};

test.each([embedder, pressed])('$name finds a subject, and nothing for nonsense or a passing word', async (model) => {
  const t = testEngine({ embedder: model, lifetime: 'short' });
  const texts = [DIET, 'The invoice has a due date', ...DOINGS.map((doing) => `My sister ${doing}`)];
  for (const text of texts) await t.call('memory.remember', { text });
  expect((await t.call('recall.search', { cue: 'dog' })).hits[0]?.preview).toContain('spaniel');
  expect((await t.call('recall.context', { cue: 'Is there a dog in the family?' })).text).toContain('spaniel');
  expect((await t.call('recall.search', { cue: 'xqzvbn wrtplk' })).hits).toEqual([]);
  expect((await t.call('recall.context', { cue: 'Why is the sky blue at noon and red at dusk?' })).text).toBe('');
  const [nearest] = await similarTo(t.ctx, 'Explain TCP congestion control', { audience: THE_USER });
  expect(nearest?.similarity).toBeLessThan(0.3);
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

test('a standing wish is found for a request, though all else in the store is closer to it', async () => {
  const t = testEngine({ embedder, lifetime: 'short' });
  const wish = 'Always use grams when cooking';
  for (const text of [wish, ...Array.from({ length: 20 }, (_, n) => `Sourdough loaf ${n} is in the oven`)])
    pastConversation(t.ctx, [text]);
  await t.call('recall.embedBacklog', {});
  const { hits } = await t.call('recall.search', { cue: 'How do I bake bread?' });
  expect(hits.map(({ preview }) => preview)).toContain(wish);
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

test('a turn embeds its cue once, and goes by words if that fails', async () => {
  const cues = [];
  const flaky = {
    ...embedder,
    embedQuery(text) {
      cues.push(text);
      return text.includes('glaze') ? Promise.reject(new Error('It crashed.')) : embedder.embedQuery(text);
    },
  };
  const t = testEngine({ embedder: flaky, model: scriptedModel(() => 'Fine.'), lifetime: 'short' });
  for (const [text, lexicalOnly] of [
    ['How hot does the kiln get?', false],
    ['Which glaze did we settle on?', true],
  ]) {
    const { threadId } = await t.call('chat.ask', { text, threadId: 'new' });
    const { messages } = await t.call('conversations.messages', { id: threadId });
    expect(messages.at(-1).answer).toMatchObject({ lexicalOnly });
    expect(cues.filter((cue) => cue === text)).toHaveLength(1);
  }
});
