import { type Stage, STAGES, type Trigger } from '#shared/api/dream.ts';
import { MADE_WITHOUT_MODEL } from '#shared/memory.ts';
import { UNFINISHED_STATES } from '#shared/thread.ts';
import { MINUTE } from '#shared/time.ts';
import {
  costOfThreads,
  dreamIn,
  type DreamRow,
  endDream,
  insertStage,
  setDreamTrigger,
  stagesOf,
} from '../data/index.ts';
import type { Context, Run, Runner } from '../kernel/index.ts';
import { type JobRequest, queueJob } from '../threads/index.ts';
import { beginDream, DREAM_JOB, eventsOf, getDream, latestDream, logEvent } from './journal.ts';
import { readOutlook, readPressure, sinceReplyMs } from './signals.ts';
import { bucketWrite } from './stages/bucket-write.ts';
import { coactivate } from './stages/coactivate.ts';
import { edgePropose } from './stages/edge-propose.ts';
import { reflect } from './stages/reflect.ts';
import { countVisits, sample } from './stages/sample.ts';
import { stageInput, type StageWork } from './stages/stage.ts';

const WORK: Record<Stage, StageWork> = {
  sample,
  coactivate,
  reflect,
  'bucket-write': bucketWrite,
  'edge-propose': edgePropose,
};

async function runStage(ctx: Context, run: Run, dream: DreamRow, stage: Stage): Promise<void> {
  const startedAt = ctx.clock.now();
  const { inputs, write } = await WORK[stage](stageInput(ctx, run, dream, eventsOf(ctx, dream.id)));
  run.commit(() => {
    const events = write();
    for (const event of events) logEvent(ctx, dream.id, stage, event);
    // All that the earlier stages have not claimed, so a try that failed is paid for too.
    const costUsd = stagesOf(ctx, dream.id).reduce(
      (left, earlier) => left - earlier.costUsd,
      costOfThreads(ctx, [run.thread.id]),
    );
    insertStage(ctx, {
      dreamId: dream.id,
      stage,
      startedAt,
      ms: ctx.clock.now() - startedAt,
      costUsd: Math.max(0, costUsd),
      inputs,
      outputs: events.length,
    });
  });
}

/** The five stages in order, from the first that has not finished. It only proposes. */
export const runDream: Runner = async (ctx, run) => {
  const dream = getDream(ctx, run.thread.subjectId ?? '');
  for (const stage of STAGES.slice(stagesOf(ctx, dream.id).length)) {
    if (dream.trigger !== 'asked' && sinceReplyMs(ctx) < ctx.settings.get().dreamQuietMinutes * MINUTE)
      return { heldUntil: ctx.clock.now() + MINUTE };
    await runStage(ctx, run, dream, stage);
  }
  run.commit(() => {
    if (endDream(ctx, ctx.clock.now(), dream.id) > 0) countVisits(stageInput(ctx, run, dream, eventsOf(ctx, dream.id)));
  });
  return 'done';
};

/** The job of the dream that is unfinished, or of a new one. */
export function dreamJob(ctx: Context, trigger: Trigger): Required<JobRequest> {
  return ctx.store.transaction(() => {
    const madeBy = ctx.models.languageModel()?.describe('dream').model ?? MADE_WITHOUT_MODEL;
    const failed = dreamIn(ctx, ['failed']);
    const resumable = trigger === 'asked' && failed?.madeBy === madeBy && failed.id === latestDream(ctx)?.id;
    const open = dreamIn(ctx, UNFINISHED_STATES) ?? (resumable ? failed : undefined);
    // Once asked for, it no longer waits for quiet.
    if (open) setDreamTrigger(ctx, trigger, open.id);
    const request = {
      job: DREAM_JOB,
      title: 'Dreaming',
      subjectId: open?.id ?? beginDream(ctx, trigger, readPressure(ctx), madeBy),
    };
    queueJob(ctx, request);
    return request;
  });
}

export function dreamIfDue(ctx: Context): void {
  const { due, heldBy } = readOutlook(ctx, readPressure(ctx));
  if (due !== null && heldBy === null) dreamJob(ctx, due);
}
