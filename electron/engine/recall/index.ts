import type { recallMethods } from '#shared/api/recall.ts';
import { MINUTE } from '#shared/time.ts';
import type { Feature } from '../kernel/index.ts';
import { embedBacklog, queueEmbedding, reindex, runEmbedding, watchForBacklog } from './backlog-job.ts';
import { indexStatus } from './backlog.ts';
import { recallContext } from './context/context.ts';
import { AFRESH, REBUILD_INDEXES, REBUILD_JOB, rebuildIfOutdated } from './indexes/rebuild.ts';
import { recall } from './search.ts';

export { indexStatus } from './backlog.ts';
export { calibrated, isMultilingual, likenessOf, likenessScale } from './calibration.ts';
export { recallContext } from './context/context.ts';
export { datesOf, entryFor, textOf, withClaimsMarked } from './context/entry.ts';
export { conversationLines, listBlocks } from './context/listing.ts';
export { outdatedIn } from './context/outdated.ts';
export { standingLikeness } from './context/preferences.ts';
export { embedAhead } from './cue/vector.ts';
export { REBUILD_INDEXES } from './indexes/rebuild.ts';
export { dot, vectorOf } from './indexes/vectors.ts';
export { embedWhatIsUrgent } from './meaning.ts';
export { recall } from './search.ts';
export { similarTo, similarToStored } from './similar.ts';

export const recallFeature: Feature<typeof recallMethods> = {
  handlers: {
    'recall.search': (ctx, query, { audience, signal }) => recall(ctx, { ...query, audience, signal }),
    'recall.context': (ctx, { budget = ctx.settings.get().contextTokens, ...query }, { audience, signal }) =>
      recallContext(ctx, { ...query, audience, budget, signal }),
    'recall.status': indexStatus,
    'recall.embedBacklog': (ctx, _input, { signal }) => embedBacklog(ctx, signal),
    'recall.reindex': (ctx, _input, { signal }) => reindex(ctx, signal),
  },
  tasks: [REBUILD_INDEXES, AFRESH],
  jobs: {
    embed: { run: runEmbedding },
    [REBUILD_JOB.job]: { run: (ctx, run) => ctx.maintain(REBUILD_INDEXES, null, run.signal).then(() => 'done') },
  },
  chores: { embed: { everyMs: MINUTE, run: queueEmbedding }, terms: { everyMs: MINUTE, run: rebuildIfOutdated } },
  open(ctx) {
    if (ctx.process.lifetime === 'long') watchForBacklog(ctx);
  },
};
