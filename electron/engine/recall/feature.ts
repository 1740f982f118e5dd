import type { recallMethods } from '#shared/api/recall.ts';
import { MINUTE } from '#shared/time.ts';
import type { Feature } from '../kernel/index.ts';
import { embedBacklog, queueEmbedding, reindex, runEmbedding, watchForBacklog } from './backlog-job.ts';
import { indexStatus } from './backlog.ts';
import { recallContext } from './context/context.ts';
import { registerIndexFunctions } from './indexes/functions.ts';
import { recall } from './search.ts';

export const recallFeature: Feature<typeof recallMethods> = {
  handlers: {
    'recall.search': (ctx, query, { signal }) => recall(ctx, { ...query, signal }),
    'recall.context': (ctx, { budget = ctx.settings.get().contextTokens, ...query }, { signal }) =>
      recallContext(ctx, { ...query, budget, signal }),
    'recall.status': indexStatus,
    'recall.embedBacklog': (ctx, _input, { signal }) => embedBacklog(ctx, signal),
    'recall.reindex': (ctx, _input, { signal }) => reindex(ctx, signal),
  },
  jobs: { embed: { run: runEmbedding } },
  chores: { embed: { everyMs: MINUTE, run: queueEmbedding } },
  open(ctx) {
    registerIndexFunctions(ctx.store.db);
    if (ctx.process.lifetime === 'long') watchForBacklog(ctx);
  },
};
