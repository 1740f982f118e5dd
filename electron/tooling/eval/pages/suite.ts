import { DAY } from '#shared/time.ts';
import type { LanguageModel } from '../../../engine/ports/language-model.ts';
import { pastConversation } from '../../../testing/builders.ts';
import type { Rig } from '../../../testing/rig.ts';
import { consolidateAll, inFreshStore } from '../fresh-store.ts';
import type { SuiteResult } from '../suite.ts';
import { meetsTargets, score, type Tally } from './score.ts';
import { type PagesStory, STORIES } from './stories.ts';

/** Every memory is approved, and no join is: the pages are as the extractor and the names alone leave them. */
async function play(rig: Rig, { name, conversations, pages: wanted }: PagesStory): Promise<ReturnType<typeof score>> {
  for (const { scope, turns } of conversations) {
    rig.skip(7 * DAY);
    pastConversation(rig.ctx, turns, { scope, capture: 'background' });
    await consolidateAll(rig);
    const { proposals } = await rig.call('proposals.list', {});
    const ids = proposals.filter(({ kind }) => kind !== 'page').map(({ id }) => id);
    if (ids.length > 0) await rig.call('proposals.decideMany', { ids, decision: 'approve' });
    await rig.call('pages.catchUp', {});
  }
  const { pages } = await rig.call('pages.list', {});
  const { tally, lines } = score(
    await Promise.all(pages.map(({ id }) => rig.call('pages.show', { page: id }))),
    wanted,
  );
  return { tally, lines: ['', `## ${name}`, ...lines] };
}

export async function pagesSuite(model: LanguageModel): Promise<SuiteResult> {
  const options = { model, settings: { capture: 'manual', review: 'manual', dailyBudget: 20 } } as const;
  const played = await Promise.all(STORIES.map((story) => inFreshStore(options, (rig) => play(rig, story))));
  const sum = (key: keyof Tally): number => played.reduce((total, { tally }) => total + tally[key], 0);
  const tally = {
    made: sum('made'),
    right: sum('right'),
    wanted: sum('wanted'),
    found: sum('found'),
    joined: sum('joined'),
  };
  const share = (part: number, whole: number): string =>
    `${(part / Math.max(1, whole)).toFixed(2)} (${part} of ${whole})`;
  return {
    passed: meetsTargets(tally),
    figures: {
      model: model.describe('consolidation').model,
      precision: share(tally.right, tally.made),
      recall: share(tally.found, tally.wanted),
      peopleJoined: tally.joined,
    },
    details: played.flatMap(({ lines }) => lines),
  };
}
