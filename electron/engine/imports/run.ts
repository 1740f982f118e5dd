import type { ImportReport, ImportRequest } from '#shared/api/imports.ts';
import { fromFailure, ReverieError } from '#shared/errors.ts';
import { dropWhatCameWith, hostOfThread, importHoldsAnything, THE_USER } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { cancelThread, findJob, startJob, waitUntil } from '../threads/index.ts';
import { watchers } from './job.ts';
import { getImport, IMPORT_JOB, type ImportRecord, openImport } from './records.ts';
import { countsOf, reportOf } from './tally.ts';

/** Starts the import as a job, and waits for it. */
export async function importNow(
  ctx: Context,
  { paths, scope, ticket }: ImportRequest,
  signal: AbortSignal,
): Promise<ImportReport> {
  const { id, tally: before } = ctx.store.transaction(() => {
    const record = openImport(ctx, paths, scope ?? null);
    if (record.state !== 'running') startJob(ctx, { job: IMPORT_JOB, subjectId: record.id, title: 'Import' });
    return record;
  });
  watchers(ctx).set(id, ({ file, share }, tally) =>
    ctx.emit({ type: 'imports.progress', ticket: ticket ?? null, file, share, counts: countsOf(tally, before) }),
  );
  try {
    const { state, failure, tally } = await waitUntil(ctx, signal, findJob(ctx, IMPORT_JOB, id)?.id ?? '', () =>
      ended(ctx, id),
    );
    const isEmpty = !importHoldsAnything(ctx, THE_USER, id);
    if (isEmpty) ctx.store.transaction(() => dropWhatCameWith(ctx, 'import', id));
    if (failure) throw fromFailure(failure);
    if (state === 'cancelled')
      throw new ReverieError('cancelled', 'The import was cancelled. What it had added is kept.');
    return { id: isEmpty ? null : id, ...reportOf(tally, before) };
  } finally {
    watchers(ctx).delete(id);
    // When the app is closing, the job has been suspended instead, and resumes at the next start.
    await ctx.writable();
    if (signal.aborted && ctx.store.isOpen() && !isAdrift(ctx, id)) cancelImport(ctx, id);
  }
}

export function cancelImport(ctx: Context, id: string): void {
  const job = findJob(ctx, IMPORT_JOB, id);
  if (job) cancelThread(ctx, job.id);
}

function ended(ctx: Context, id: string): ImportRecord | undefined {
  const record = getImport(ctx, id);
  return record.state === 'running' ? undefined : record;
}

function isAdrift(ctx: Context, id: string): boolean {
  const job = findJob(ctx, IMPORT_JOB, id);
  return job !== undefined && hostOfThread(ctx, job.id) === null;
}
