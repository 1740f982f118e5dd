import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Hit } from '#shared/api/recall.ts';
import { THE_USER } from '../../engine/data/index.ts';
import type { Context } from '../../engine/kernel/index.ts';
import { recall, recallContext } from '../../engine/recall/index.ts';
import { WEIGHTS } from '../../engine/recall/ranking/weights.ts';
import { table } from '../../hosts/cli/terminal.ts';
import { lightEmbedder } from '../../testing/models.ts';
import { openRig } from '../../testing/rig.ts';
import { agreement, AGREEMENT_TARGET } from './agreement.ts';
import { type History, importHistory, readHistories, remembering } from './histories.ts';
import { isOfPreferences, reportPreferences } from './preferences.ts';
import { against, mean } from './report.ts';

type Way = (ctx: Context, cue: string) => Promise<{ hits: Hit[] }>;

const CONTEXT_TOKENS = 2000;
const AGREEMENT_EVERY = 5;

const without = (signal: string): [string, Way] => [
  `  without ${signal}`,
  (ctx, cue) => recall(ctx, { audience: THE_USER, cue, level: 'message', weights: { [signal]: 0 } }),
];

const WAYS: [string, Way][] = [
  ['recall@10', (ctx, cue) => recall(ctx, { audience: THE_USER, cue, level: 'message' })],
  ...Object.keys(WEIGHTS).map(without),
  [
    'recall@10 with no model',
    (ctx, cue) => recall(ctx, { audience: THE_USER, cue, level: 'message', lexicalOnly: true }),
  ],
  [
    `in ${CONTEXT_TOKENS} tokens of context`,
    (ctx, cue) => recallContext(ctx, { audience: THE_USER, cue, budget: CONTEXT_TOKENS }),
  ],
];

// npm runs a script in the package's folder, wherever it was called from.
const histories = readHistories(resolve(process.env.INIT_CWD ?? '.', process.argv[2] ?? '.'));
if (histories.length === 0) {
  console.error(
    'Usage: npm run bench:recall -- FOLDER\nIt, or each folder in it, holds history.jsonl and questions.jsonl.',
  );
  process.exit(2);
}

const model = await lightEmbedder();
const embedder = remembering(model);

if (histories.every(isOfPreferences)) {
  console.log(await reportPreferences(histories, embedder));
  await model.close();
  process.exit(0);
}

async function withStoreOf<Result>(some: readonly History[], work: (ctx: Context) => Promise<Result>): Promise<Result> {
  const rig = openRig({ embedder, lifetime: 'short' });
  try {
    for (const history of some) await importHistory(rig, history);
    return await work(rig.ctx);
  } finally {
    await rig.close();
    rmSync(rig.home, { recursive: true });
  }
}

const results: { way: string; groups: string[]; found: number }[] = [];
for (const history of histories) {
  console.error(`${history.name}: ${history.questions.length} questions`);
  await withStoreOf([history], async (ctx) => {
    for (const { cue, kind, evidence } of history.questions) {
      for (const [way, ask] of WAYS) {
        const ids = new Set((await ask(ctx, cue)).hits.map((hit) => hit.externalId));
        results.push({
          way,
          groups: ['all', kind, history.name],
          found: mean(evidence.map((id) => Number(ids.has(id)))),
        });
      }
    }
  });
}

const questions = histories.flatMap((history) => history.questions);
const groups = new Set(['all', ...questions.map(({ kind }) => kind).sort(), ...histories.map(({ name }) => name)]);
const cell = (way: string, group: string): string =>
  mean(
    results.filter((result) => result.way === way && result.groups.includes(group)).map(({ found }) => found),
  ).toFixed(3);
console.log(
  table([
    [`${questions.length} questions, with ${model.name}`, ...groups],
    ...WAYS.map(([way]) => [way, ...Array.from(groups, (group) => cell(way, group))]),
  ]),
);

const cues = questions.filter((_, index) => index % AGREEMENT_EVERY === 0).map(({ cue }) => cue);
const agreed = await withStoreOf(histories, (ctx) => agreement(ctx, cues));
console.log(
  `Agreement with an exhaustive run, all histories in one store: ${agreed.toFixed(3)}`,
  against(String(AGREEMENT_TARGET), agreed >= AGREEMENT_TARGET),
);
await model.close();
