// Lives through life.json, asks each question of the real chat, and has the dream model mark the answers against the
// writer's key, beside two baselines: the whole history, and nothing. Secrets are looked for as strings. Tune only on
// the `tuning` half. Through the relay, whoever answers `chat` and `given-nothing` must not have read other requests.
// It differs from use in three ways: a chapter's conversations are extracted side by side, so none meets another's
// proposals; no dream or wake review runs; and each baseline answers all its questions in one request.
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { replaceCitations } from '#shared/citations.ts';
import type { Embedder } from '../../../engine/ports/embedder.ts';
import type { LanguageModel } from '../../../engine/ports/language-model.ts';
import { lightEmbedder } from '../../../testing/models.ts';
import { openRig, type RigOptions } from '../../../testing/rig.ts';
import { inFreshStore } from '../fresh-store.ts';
import type { Suite, SuiteResult } from '../suite.ts';
import { answerAlone } from './baselines.ts';
import { type Answer, judge, type Marked } from './judge.ts';
import { play } from './play.ts';
import { FullLife, type Half, type Life, type Question } from './schema.ts';

const TARGET = 0.9;
const REVERIE = 'Reverie';
const BASELINES = { history: 'the whole history', nothing: 'nothing' } as const;

const newFolder = (): string => mkdtempSync(join(tmpdir(), 'reverie-'));

/** In a copy of the store, so that no question or answer is remembered by another. */
function ask(lived: string, options: RigOptions, question: Question): Promise<Answer> {
  const home = newFolder();
  cpSync(lived, home, { recursive: true });
  return inFreshStore({ ...options, home, settings: { capture: 'background' } }, async (rig) => {
    const { id } = await rig.call('conversations.create', { scope: question.project });
    const { answer } = await rig.call('chat.ask', { text: question.text, threadId: id });
    return { question, by: REVERIE, text: replaceCitations(answer, () => '') };
  });
}

function figuresOf(marked: readonly Marked[]): string {
  const count = (what: 'right' | 'statesUntrue' | 'leaks'): number => marked.filter((mark) => mark[what]).length;
  const share = (count('right') / marked.length).toFixed(2);
  return `${share} right (${count('right')} of ${marked.length}), ${count('statesUntrue')} untrue, ${count('leaks')} secrets told`;
}

function byKind(marked: readonly Marked[]): string[] {
  return Array.from(
    Map.groupBy(marked, ({ question, by }) => `${question.kind}, ${by}`),
    ([name, some]) => `${name}: ${figuresOf(some)}`,
  ).sort();
}

function showMark({ question, text, right, why }: Marked): string {
  return `${right ? 'ok   ' : 'WRONG'} ${question.text}\n      ${text}\n      (${why})`;
}

/** Of the held-out half it gives only counts, so that reading a result does not tune on it. */
export async function liveAndAsk(
  life: Life,
  half: Half,
  models: { model: LanguageModel; embedder: Embedder | null },
): Promise<SuiteResult> {
  const questions = life.questions.filter((question) => question.half === half);
  // A short-lived host starts no work by itself.
  const options = { ...models, lifetime: 'short', now: Date.parse(life.askedAt) } as const;
  const [home, zone] = [newFolder(), Intl.DateTimeFormat().resolvedOptions().timeZone];
  process.env.TZ = life.timeZone;
  try {
    const rig = openRig({ ...options, home, now: 0, settings: { capture: 'manual', review: 'manual' } });
    const verdicts = await play(rig, models.model, life).finally(() => rig.close());
    const marked = await inFreshStore({ model: models.model }, async ({ ctx }) => {
      const answers = await Promise.all([
        ...questions.map((question) => ask(home, options, question)),
        ...(['history', 'nothing'] as const).map(async (given) => {
          const texts = await answerAlone(ctx, given, life, questions);
          return questions.map((question, at) => ({
            question,
            by: `given ${BASELINES[given]}`,
            text: texts[at] ?? '',
          }));
        }),
      ]);
      return judge(ctx, answers.flat());
    });
    const ours = marked.filter(({ by }) => by === REVERIE);
    const each = Array.from(Map.groupBy(marked, ({ by }) => by)).sort(([a], [b]) => (a < b ? -1 : 1));
    return {
      passed:
        ours.filter(({ right }) => right).length / ours.length >= TARGET &&
        !ours.some(({ statesUntrue, leaks }) => statesUntrue || leaks),
      figures: {
        model: models.model.describe('chat').model,
        half,
        ...Object.fromEntries(each.map(([by, some]) => [by, figuresOf(some)])),
      },
      details: [...(half === 'tuning' ? [...verdicts, '', ...ours.map(showMark), ''] : []), ...byKind(marked)],
    };
  } finally {
    process.env.TZ = zone;
    rmSync(home, { recursive: true, force: true });
  }
}

export const lifeSuite: Suite = async (model, { half }) => {
  const life = FullLife.parse(JSON.parse(readFileSync(join(import.meta.dirname, 'life.json'), 'utf8')));
  const embedder = await lightEmbedder();
  return liveAndAsk(life, half, { model, embedder }).finally(() => embedder.close());
};
