import type { ImportReport, ImportRequest } from '#shared/api/imports.ts';
import { fromFailure, ReverieError } from '#shared/errors.ts';
import {
  dropWhatCameWith,
  findImport,
  hostOfThread,
  importHoldsAnything,
  markPrivate,
  THE_USER,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { cancelThread, findJob, startJob, waitUntil } from '../threads/index.ts';
import { listeners } from './job.ts';
import { getImport, IMPORT_JOB, importJob, type ImportRecord, openImport, sourcesOf } from './records.ts';
import { countsOf, reportOf } from './tally.ts';
import { unwatch } from './watch.ts';

/** Starts the import as a job, and waits for it. */
export async function importNow(ctx: Context, request: ImportRequest, signal: AbortSignal): Promise<ImportReport> {
  const { ticket } = request;
  const sources = sourcesOf(ctx, request);
  if (sources.watched) for (const path of sources.paths) requireFolder(ctx, path);
  const { id, tally: before } = ctx.store.transaction(() => {
    const record = openImport(ctx, sources);
    if (request.private) markPrivate(ctx, record.id, 'user');
    if (record.state !== 'running' || record.watched) startJob(ctx, importJob(record.id));
    return record;
  });
  listeners(ctx).set(id, ({ file, share }, tally) =>
    ctx.emit({ type: 'imports.progress', ticket: ticket ?? null, file, share, counts: countsOf(tally, before) }),
  );
  try {
    const { state, failure, tally } = await waitUntil(ctx, signal, findJob(ctx, IMPORT_JOB, id)?.id ?? '', () =>
      ended(ctx, id),
    );
    const isEmpty = !(sources.watched && !failure) && !importHoldsAnything(ctx, THE_USER, { id });
    if (isEmpty) ctx.store.transaction(() => dropWhatCameWith(ctx, 'import', id));
    if (failure) throw fromFailure(failure);
    if (state === 'cancelled')
      throw new ReverieError('cancelled', 'The import was cancelled. What it had added is kept.');
    return { id: isEmpty ? null : id, ...reportOf(tally, before) };
  } finally {
    listeners(ctx).delete(id);
    // When the app is closing, the job has been suspended instead, and resumes at the next start.
    await ctx.writable();
    if (signal.aborted && ctx.store.isOpen() && !isAdrift(ctx, id)) {
      cancelImport(ctx, id);
      // Or it would start again by itself.
      if (findImport(ctx, id)?.syncedAt === null) unwatch(ctx, id);
    }
  }
}

function requireFolder(ctx: Context, path: string): void {
  const kind = ctx.importFiles.kindAt(path);
  if (kind === null) throw new ReverieError('not-found', `There is no folder at ${path}. Check the path.`);
  if (kind === 'file') throw new ReverieError('invalid-input', `${path} is a file. Only a folder can be watched.`);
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
