import type { Proposal } from '#shared/proposal.ts';
import { factDayIfAny, HOUR } from '#shared/time.ts';
import type { LanguageModel } from '../../../engine/ports/language-model.ts';
import { pastConversation } from '../../../testing/builders.ts';
import type { Rig } from '../../../testing/rig.ts';
import { consolidateAll, inFreshStore } from '../fresh-store.ts';
import { offsetOf } from '../memory/story.ts';
import type { SuiteResult } from '../suite.ts';
import { type Session, STORIES } from './cases.ts';
import { meetsTargets, score, type Tally, type Yielded } from './score.ts';

function yieldOf({ change, text }: Proposal): Yielded {
  if (change.kind !== 'loop') return { text };
  return { text, day: factDayIfAny(change.draft.validUntil) };
}

/** Every loop and closing is approved, right or wrong, as by a user who does not read them. */
async function playSession(rig: Rig, { at, turns }: Session): Promise<Yielded[]> {
  rig.skip(Date.parse(at) + HOUR - rig.ctx.clock.now());
  const placed = turns.map((turn) => ({
    ...(typeof turn === 'string' ? { text: turn } : turn),
    utcOffset: offsetOf(at),
  }));
  pastConversation(rig.ctx, placed, { createdAt: Date.parse(at), capture: 'background' });
  await consolidateAll(rig);
  const { proposals } = await rig.call('proposals.list', {});
  const ofLoops = proposals.filter(({ kind }) => kind === 'loop' || kind === 'close-loop');
  for (const { id } of ofLoops) await rig.call('proposals.decideMany', { ids: [id], decision: 'approve' });
  return ofLoops.map(yieldOf);
}

async function play(rig: Rig, name: string, sessions: readonly Session[]): Promise<ReturnType<typeof score>[]> {
  const scores = [];
  for (const session of sessions) {
    const { lines, ...tally } = score(await playSession(rig, session), session);
    scores.push({ ...tally, lines: [`${name}, ${session.at}`, ...lines.map((line) => `  ${line}`)] });
  }
  return scores;
}

/** Openings and closings are scored together. The stories run side by side, each in a store of its own. */
export async function loopsSuite(model: LanguageModel): Promise<SuiteResult> {
  const settings = { capture: 'manual', review: 'manual', dailyBudget: 20 } as const;
  const played = await Promise.all(
    Object.entries(STORIES).map(([name, sessions]) =>
      inFreshStore({ model, settings }, (rig) => play(rig, name, sessions)),
    ),
  );
  const scores = played.flat();
  const sum = (part: keyof Tally): number => scores.reduce((total, tally) => total + tally[part], 0);
  const shown = (part: keyof Tally, whole: keyof Tally): string =>
    `${(sum(part) / Math.max(1, sum(whole))).toFixed(2)} (${sum(part)} of ${sum(whole)})`;
  return {
    passed: meetsTargets({
      proposed: sum('proposed'),
      right: sum('right'),
      planted: sum('planted'),
      found: sum('found'),
    }),
    figures: {
      model: model.describe('consolidation').model,
      conversations: scores.length,
      precision: shown('right', 'proposed'),
      recall: shown('found', 'planted'),
    },
    details: scores.flatMap(({ lines }) => lines),
  };
}
