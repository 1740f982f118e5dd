// Fits one set of weights to several sets of histories, and shows what each signal is worth on histories left out.
import { blockAt, THE_USER } from '../../engine/data/index.ts';
import type { Context } from '../../engine/kernel/index.ts';
import { bestBlocks, neighbourhoodOf, study } from '../../engine/recall/ranking/funnel.ts';
import { openSearch } from '../../engine/recall/ranking/rank.ts';
import { earnedBy, match } from '../../engine/recall/ranking/score.ts';
import * as signal from '../../engine/recall/ranking/signals.ts';
import { WEIGHTS } from '../../engine/recall/ranking/weights.ts';
import { closestWishes } from '../../engine/recall/ranking/wishes.ts';
import { find } from '../../engine/recall/search.ts';
import { table } from '../../hosts/cli/terminal.ts';
import { benchEmbedder, importHistory, type Question, setsIn, withStore } from '../bench/histories.ts';
import { withInterval } from '../bench/report.ts';
import { type Example, fit, judge } from './model.ts';

/** The others weigh memories, edges and age, which these histories do not have. */
const FITTED = [
  'words',
  'meaning',
  'inPassing',
  'wordsNearby',
  'meaningNearby',
  'answer',
  'speaker',
  'voice',
  'date',
  'wishes',
] as const;
const CANDIDATES = 100;
const FOLDS = 5;
const STEPS = { whole: 6, fold: 2 } as const;

async function exampleOf(ctx: Context, { cue: text, evidence: ids }: Question, weight: number): Promise<Example> {
  const query = { audience: THE_USER, cue: text, level: 'message', k: 1 } as const;
  const { cue, meaning } = await find(ctx, query);
  const search = openSearch(ctx, cue, meaning, query);
  const { evidence } = search;
  const wishes = closestWishes(search);
  const seqs = new Set([...bestBlocks(search, CANDIDATES, true).map(({ seq }) => seq), ...wishes]);
  const candidates = Array.from(seqs, (seq) => neighbourhoodOf(search, seq));
  study(search, candidates);
  const rows = candidates.map((candidate) => {
    const { seq } = candidate;
    const earned = earnedBy(match(evidence, candidate, WEIGHTS));
    const values: Record<(typeof FITTED)[number], number> = {
      words: signal.words(evidence, seq),
      meaning: signal.meaning(evidence, seq),
      inPassing: signal.inPassing(evidence, seq),
      wordsNearby: signal.wordsNearby(evidence, candidate),
      meaningNearby: signal.meaningNearby(evidence, candidate),
      answer: signal.answer(evidence, candidate),
      speaker: earned * signal.speaker(evidence, seq),
      voice: signal.voice(evidence, seq),
      date: signal.date(evidence, seq),
      wishes: Number(wishes.includes(seq)),
    };
    return FITTED.map((name) => values[name]);
  });
  const shares = candidates.map(
    ({ seq }) => Number(ids.includes(blockAt(ctx, THE_USER, seq)?.externalId ?? '')) / ids.length,
  );
  return { rows, shares, evidence: ids.length, weight };
}

const sets = setsIn(process.argv.slice(2), 'npm run bench:fit -- FOLDER…');
const embedder = await benchEmbedder('light');
const examples: (Example & { set: string; fold: number })[] = [];
for (const { name: set, histories } of sets) {
  // Each set counts the same, however many questions it has.
  const weight = 1 / sets.length / histories.flatMap(({ questions }) => questions).length;
  for (const [place, history] of histories.entries()) {
    await withStore(embedder, async (rig) => {
      await importHistory(rig, history);
      for (const question of history.questions)
        examples.push({ ...(await exampleOf(rig.ctx, question, weight)), set, fold: place % FOLDS });
    });
  }
}
await embedder.close();

const weights = fit(
  examples,
  FITTED.map((name) => WEIGHTS[name]),
  STEPS.whole,
);

/** Each question is judged with weights that were fitted without its history. */
function leftOut(without?: number): ReturnType<typeof judge>[] {
  const start = fit(examples, weights, STEPS.fold, without);
  const folds = Array.from({ length: FOLDS }, (_, fold) =>
    fit(
      examples.filter((example) => example.fold !== fold),
      start,
      STEPS.fold,
      without,
    ),
  );
  return examples.map((example) => judge(example, folds[example.fold] ?? []));
}

function cells(recalls: readonly number[], ndcgs: readonly number[]): string[] {
  const bySet = (values: readonly number[]): number[][] =>
    sets.map(({ name }) => values.filter((_, index) => examples[index]?.set === name));
  return [
    ...bySet(recalls).map((values) => withInterval(values)),
    withInterval(...bySet(recalls)),
    withInterval(...bySet(ndcgs)),
  ];
}

const whole = leftOut();
const gains = FITTED.map((name, place) => {
  const lacking = leftOut(place);
  const gain = (measure: 'recall' | 'ndcg'): number[] =>
    whole.map((result, index) => result[measure] - (lacking[index]?.[measure] ?? 0));
  return [`gain from ${name}`, weights[place]?.toFixed(2) ?? '', ...cells(gain('recall'), gain('ndcg'))];
});
console.log(
  table([
    [
      'On histories left out',
      'weight',
      ...sets.map(({ name }) => `recall@10, ${name}`),
      'recall@10, all',
      'nDCG@10, all',
    ],
    [
      'every signal',
      '',
      ...cells(
        whole.map(({ recall }) => recall),
        whole.map(({ ndcg }) => ndcg),
      ),
    ],
    ...gains,
  ]),
);
