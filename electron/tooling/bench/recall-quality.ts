// Imports each history into a store of its own. Recall@10 is the share of a question's evidence among the first ten
// message hits, averaged over questions. A folder with `others.jsonl` also measures what reaches a chat's model.
import { parseArgs } from 'node:util';
import type { Hit } from '#shared/api/recall.ts';
import { THE_USER } from '../../engine/data/index.ts';
import type { Context } from '../../engine/kernel/index.ts';
import { recall, recallContext } from '../../engine/recall/index.ts';
import { table } from '../../hosts/cli/terminal.ts';
import { agreement, AGREEMENT_TARGET } from './agreement.ts';
import { benchEmbedder, type History, importHistory, setsIn, withStore } from './histories.ts';
import { isOfPreferences, reportPreferences } from './preferences.ts';
import { against, mean, withInterval } from './report.ts';

const CONTEXT_TOKENS = 2000;
const AGREEMENT_CUES = 60;

const WAYS: Record<string, (ctx: Context, cue: string) => Promise<{ hits: Hit[] }>> = {
  'recall@10': (ctx, cue) => recall(ctx, { audience: THE_USER, cue, level: 'message' }),
  'with no model': (ctx, cue) => recall(ctx, { audience: THE_USER, cue, level: 'message', lexicalOnly: true }),
  [`in ${CONTEXT_TOKENS} tokens of context`]: (ctx, cue) =>
    recallContext(ctx, { audience: THE_USER, cue, budget: CONTEXT_TOKENS }),
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { model: { type: 'string', default: 'light' } },
});
const sets = setsIn(positionals, 'npm run bench:recall -- FOLDER… [--model NAME]');
const embedder = await benchEmbedder(values.model);

async function reportQuality(name: string, histories: readonly History[]): Promise<void> {
  const results: { way: string; groups: string[]; found: number }[] = [];
  for (const history of histories) {
    await withStore(embedder, async (rig) => {
      await importHistory(rig, history);
      for (const { cue, kind, evidence } of history.questions) {
        for (const [way, ask] of Object.entries(WAYS)) {
          const ids = new Set((await ask(rig.ctx, cue)).hits.map((hit) => hit.externalId));
          results.push({
            way,
            groups: ['all', kind, history.name],
            found: mean(evidence.map((id) => Number(ids.has(id)))),
          });
        }
      }
    });
  }
  const kinds = histories.flatMap(({ questions }) => questions.map(({ kind }) => kind));
  const groups = new Set(['all', ...kinds.toSorted(), ...histories.map((history) => history.name)]);
  const cell = (way: string, group: string): string =>
    withInterval(results.filter((one) => one.way === way && one.groups.includes(group)).map(({ found }) => found));
  console.log(
    table([
      [`${name}: ${kinds.length} questions, with ${embedder.name}`, ...Object.keys(WAYS)],
      ...Array.from(groups, (group) => [group, ...Object.keys(WAYS).map((way) => cell(way, group))]),
    ]),
  );
}

async function reportAgreement(histories: readonly History[]): Promise<void> {
  const cues = histories.flatMap(({ questions }) => questions.map(({ cue }) => cue));
  const some = cues.filter((_, index) => index % Math.ceil(cues.length / AGREEMENT_CUES) === 0);
  const agreed = await withStore(embedder, async (rig) => {
    for (const history of histories) await importHistory(rig, history);
    return agreement(rig.ctx, some);
  });
  console.log(
    `Agreement with an exhaustive run, all histories in one store: ${agreed.toFixed(3)}`,
    against(String(AGREEMENT_TARGET), agreed >= AGREEMENT_TARGET),
  );
}

for (const { name, histories } of sets) {
  if (histories.every(isOfPreferences)) {
    console.log(await reportPreferences(histories, embedder));
    continue;
  }
  await reportQuality(name, histories);
  await reportAgreement(histories);
}
await embedder.close();
