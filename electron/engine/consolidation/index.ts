import type { consolidationMethods } from '#shared/api/consolidation.ts';
import { MINUTE } from '#shared/time.ts';
import type { Feature } from '../kernel/index.ts';
import { distilCore } from './core/distil.ts';
import { fade } from './fade.ts';
import { chooseForImport, estimateImport } from './imports.ts';
import { consolidateConversation, CONVERSATION_JOB, CORE_JOB, queueDistilling, queueRipe } from './jobs.ts';
import { consolidateNow } from './run-now.ts';
import { consolidationStatus, retrySetbacks } from './status.ts';

export { episodesCovering } from './episodes/covering.ts';
export { mendTree } from './episodes/tree.ts';
export { requestEpisodes } from './jobs.ts';
export { extractFromThread } from './knowledge/extract.ts';

export const consolidationFeature: Feature<typeof consolidationMethods> = {
  handlers: {
    'consolidation.status': consolidationStatus,
    'consolidation.estimate': estimateImport,
    'consolidation.choose': chooseForImport,
    'consolidation.run': consolidateNow,
    'consolidation.retry': retrySetbacks,
  },
  // One conversation at a time, so that each is compared with what the one before it proposed.
  jobs: { [CONVERSATION_JOB]: { run: consolidateConversation }, [CORE_JOB.job]: { run: distilCore } },
  chores: {
    consolidate: { everyMs: MINUTE, run: queueRipe },
    distil: { everyMs: 10 * MINUTE, run: queueDistilling },
    fade: { everyMs: 10 * MINUTE, run: fade },
  },
};
