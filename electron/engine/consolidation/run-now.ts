import type { ConsolidationReport } from '#shared/api/consolidation.ts';
import { type ErrorCode, hasCode, toFailure } from '#shared/errors.ts';
import { countMadeInBackground, type Pending, spendOfJobs, THE_USER } from '../data/index.ts';
import type { Call, Context } from '../kernel/index.ts';
import { type JobRequest, runJob } from '../threads/index.ts';
import { hasModel } from './consolidate.ts';
import { coreCandidates } from './core/candidates.ts';
import { fade } from './fade.ts';
import { backlog, CORE_JOB, jobFor, JOBS, mayDistil } from './jobs.ts';

/** The next conversation would meet these too. */
const STOPPERS: readonly ErrorCode[] = ['over-budget', 'no-credit', 'no-key', 'bad-key'];
const MOST_FAILURES_IN_A_ROW = 5;

function wanted(ctx: Context): Pending[] {
  return backlog(ctx).filter((pending) => pending.wanted);
}

function totals(ctx: Context): Pick<ConsolidationReport, 'proposals' | 'calls' | 'costUsd'> {
  const { calls = 0, costUsd = 0 } = spendOfJobs(ctx, JOBS) ?? {};
  return { proposals: countMadeInBackground(ctx, THE_USER), calls, costUsd };
}

/** Runs the same jobs as the background does, one after another, without waiting for a conversation to go quiet. */
export async function consolidateNow(ctx: Context, _input: object, { signal }: Call): Promise<ConsolidationReport> {
  const before = totals(ctx);
  const failures: ConsolidationReport['failures'] = [];
  let inARow = 0;

  async function attempt(request: JobRequest): Promise<boolean> {
    if (inARow >= MOST_FAILURES_IN_A_ROW || failures.some(({ code }) => STOPPERS.includes(code))) return false;
    try {
      await runJob(ctx, request, signal);
      inARow = 0;
    } catch (error) {
      if (hasCode(error, 'cancelled')) throw error;
      failures.push({ ...toFailure(error), threadId: request.subjectId ?? null });
      inARow += 1;
    }
    return inARow === 0;
  }

  let conversations = 0;
  for (const { threadId } of wanted(ctx)) if (await attempt(jobFor(threadId))) conversations += 1;
  if (mayDistil(ctx) && coreCandidates(ctx).some(({ fresh }) => fresh)) await attempt(CORE_JOB);
  const archived = fade(ctx);

  const after = totals(ctx);
  return {
    conversations,
    proposals: after.proposals - before.proposals,
    archived,
    calls: after.calls - before.calls,
    costUsd: after.costUsd - before.costUsd,
    withoutModel: !hasModel(ctx),
    failures,
    pending: wanted(ctx).length,
  };
}
