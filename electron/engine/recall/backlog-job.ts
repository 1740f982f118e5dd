import type { IndexStatus } from '#shared/api/recall.ts';
import { toFailure } from '#shared/errors.ts';
import { MINUTE } from '#shared/time.ts';
import { readMark, writeMark } from '../data/index.ts';
import type { Context, Outcome, Run } from '../kernel/index.ts';
import type { Embedder } from '../ports/embedder.ts';
import { findJob, isUnfinished, type JobRequest, queueJob, runJob, startJob } from '../threads/index.ts';
import { adoptModel, countUnembedded, embedBatch, hasBacklog, indexStatus, nextBatch, saveBatch } from './backlog.ts';
import { calibrated } from './calibration.ts';
import { AFRESH, REBUILD_INDEXES } from './indexes/rebuild.ts';

/** Set while a reindex has vectors left to make, so that asking again resumes it. */
const REINDEXING = 'recall:reindexing';
const REST_AFTER_FAILURE_MS = 30 * MINUTE;

/** A thread for each model, so that one model's failure does not hold up the next. */
function jobFor(embedder: Embedder): JobRequest {
  return { job: 'embed', subjectId: embedder.fingerprint, title: `Indexing by meaning (${embedder.name})` };
}

export async function runEmbedding(ctx: Context, run: Run): Promise<Outcome> {
  for (let done = 0; ;) {
    const embedder = ctx.models.embedder();
    if (embedder?.fingerprint !== run.thread.subjectId) return 'done';
    await calibrated(ctx, embedder);
    await ctx.writable();
    adoptModel(ctx, embedder);
    const batch = nextBatch(ctx);
    if (batch.length === 0) break;
    const embedded = await embedBatch(ctx, embedder, batch, run.signal);
    run.commit(() => saveBatch(ctx, embedder, embedded));
    done += batch.length;
    ctx.emit({ type: 'recall.progress', done, total: done + countUnembedded(ctx, embedder) });
  }
  if (readMark(ctx, REINDEXING) === 1) run.commit(() => writeMark(ctx, REINDEXING, 0));
  return 'done';
}

export function queueEmbedding(ctx: Context): void {
  const embedder = ctx.models.embedder();
  if (!embedder || !hasBacklog(ctx, embedder)) return;
  const thread = findJob(ctx, 'embed', embedder.fingerprint);
  if (thread?.state === 'failed') {
    // It costs nothing to try, and the model's file may have been mended.
    if (ctx.clock.now() - thread.updatedAt >= REST_AFTER_FAILURE_MS) startJob(ctx, jobFor(embedder));
  } else if (!thread || !isUnfinished(thread)) queueJob(ctx, jobFor(embedder));
}

/** Embedding starts as soon as there is something to embed, and a model to do it. */
export function watchForBacklog(ctx: Context): void {
  ctx.subscribe((event) => {
    const mayAdd =
      event.type === 'changed'
        ? (event.topics?.some((topic) => topic === 'index' || topic === 'settings') ?? true)
        : event.type === 'models.changed';
    if (!mayAdd || !ctx.store.isOpen()) return;
    try {
      queueEmbedding(ctx);
    } catch (error) {
      // A listener has no caller. The chore makes the same call, and tells the user if it fails again.
      ctx.log('embedding-not-queued', { code: toFailure(error).code });
    }
  });
}

export async function embedBacklog(ctx: Context, signal?: AbortSignal): Promise<IndexStatus> {
  const embedder = ctx.models.embedder();
  if (embedder && hasBacklog(ctx, embedder)) await runJob(ctx, jobFor(embedder), signal);
  return indexStatus(ctx);
}

export async function reindex(ctx: Context, signal: AbortSignal): Promise<IndexStatus> {
  await ctx.maintain(REBUILD_INDEXES, null, signal);
  const embedder = ctx.models.embedder();
  if (embedder && readMark(ctx, REINDEXING) === 0) {
    await ctx.maintain(AFRESH, { fingerprint: embedder.fingerprint, dimensions: embedder.dimensions }, signal);
    writeMark(ctx, REINDEXING, Number(hasBacklog(ctx, embedder)));
  }
  return embedBacklog(ctx, signal);
}
