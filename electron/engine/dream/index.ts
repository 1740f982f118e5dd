import type { dreamMethods, DreamStats, Replay } from '#shared/api/dream.ts';
import { ReverieError } from '#shared/errors.ts';
import { MINUTE } from '#shared/time.ts';
import { findBlocks, idsInBatch, recentDreams, stagesOf, THE_USER } from '../data/index.ts';
import type { Context, Feature } from '../kernel/index.ts';
import { previewOf } from '../memory/index.ts';
import { findProposals } from '../review/index.ts';
import { runJob, startJob } from '../threads/index.ts';
import { describeDream, DREAM_JOB, eventsOf, getDream, latestDream } from './journal.ts';
import { dreamIfDue, dreamJob, runDream } from './run.ts';
import { NOVELTY_JOB, queueNovelty, readOutlook, readPressure, retryWarning, scoreNovelty } from './signals.ts';
import { DRAW } from './stages/sample.ts';
import { queueWakeReview, REVIEW_JOB, reviewNow, runWakeReview } from './wake/review.ts';

function stats(ctx: Context, limit: number): DreamStats {
  const pressure = readPressure(ctx);
  const next = readOutlook(ctx, pressure);
  const dreams = recentDreams(ctx, limit).map((dream) => describeDream(ctx, dream));
  return {
    pressure,
    threshold: ctx.settings.get().dreamThreshold,
    next,
    warning: retryWarning(pressure, next),
    dreams,
  };
}

function replay(ctx: Context, id: string | undefined): Replay {
  const dream = id === undefined ? latestDream(ctx) : getDream(ctx, id);
  if (!dream) throw new ReverieError('not-found', 'There has been no dream yet. "reverie dream run" starts one.');
  const events = eventsOf(ctx, dream.id);
  const blocks = findBlocks(ctx, THE_USER, [...new Set(events.flatMap((event) => event.blockIds))]);
  return {
    dream: describeDream(ctx, dream),
    stages: stagesOf(ctx, dream.id),
    events,
    blocks: Object.fromEntries(blocks.map((block) => [block.id, previewOf(block)])),
    proposals: Object.fromEntries(
      findProposals(ctx, THE_USER, idsInBatch(ctx, THE_USER, dream.id)).map((proposal) => [proposal.id, proposal]),
    ),
  };
}

export const dreamFeature: Feature<typeof dreamMethods> = {
  handlers: {
    'dream.stats': (ctx, { limit }) => stats(ctx, limit),
    'dream.start'(ctx) {
      const job = dreamJob(ctx, 'asked');
      startJob(ctx, job);
      return describeDream(ctx, getDream(ctx, job.subjectId));
    },
    async 'dream.run'(ctx, _, { signal }) {
      const job = dreamJob(ctx, 'asked');
      await runJob(ctx, job, signal);
      return describeDream(ctx, getDream(ctx, job.subjectId));
    },
    'dream.replay': (ctx, { id }) => replay(ctx, id),
    'dream.review': async (ctx, _, { signal }) => ({ proposals: await reviewNow(ctx, signal) }),
  },
  jobs: {
    [DREAM_JOB]: { run: runDream },
    [NOVELTY_JOB]: { run: scoreNovelty },
    [REVIEW_JOB.job]: { run: runWakeReview },
  },
  chores: { novelty: { everyMs: MINUTE, run: queueNovelty }, dream: { everyMs: MINUTE, run: dreamIfDue } },
  tasks: [DRAW],
  wake: queueWakeReview,
};
