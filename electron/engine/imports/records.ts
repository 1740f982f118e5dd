import { isDeepStrictEqual } from 'node:util';
import type { ImportRequest, ImportState, PastImport } from '#shared/api/imports.ts';
import type { Failure } from '#shared/errors.ts';
import type { Thread } from '#shared/thread.ts';
import {
  allImports,
  beginImport,
  getImportRow,
  importHoldsAnything,
  type ImportRow,
  importsOf,
  outdateWatchedFiles,
  pendingInBatch,
  THE_USER,
} from '../data/index.ts';
import { type Context, newId } from '../kernel/index.ts';
import { findJob, isUnfinished, type JobRequest } from '../threads/index.ts';
import { label } from './reading/prepared.ts';
import { nameOf } from './scan.ts';
import { emptyTally, reportOf, type Tally } from './tally.ts';

export const IMPORT_JOB = 'import';

export function importJob(id: string): JobRequest {
  return { job: IMPORT_JOB, subjectId: id, title: 'Import' };
}

export interface ImportRecord extends Omit<ImportRow, 'tally' | 'refusal' | 'syncedAt'> {
  tally: Tally;
  state: ImportState;
  failure: Failure | null;
}

function stateOf(job: Thread | undefined, failure: Failure | null): ImportState {
  if (failure) return 'failed';
  if (job && isUnfinished(job)) return 'running';
  return job?.state === 'cancelled' ? 'cancelled' : 'done';
}

function recordOf(
  ctx: Context,
  { id, paths, scope, options, watched, startedAt, refusal, ...row }: ImportRow,
): ImportRecord {
  const job = findJob(ctx, IMPORT_JOB, id);
  const failure = refusal ?? job?.failure ?? null;
  // A tally that an earlier version stored lacks the newer fields.
  const tally = { ...emptyTally(), ...(JSON.parse(row.tally) as Partial<Tally>) };
  return { id, paths, scope, options, watched, startedAt, tally, failure, state: stateOf(job, failure) };
}

export function getImport(ctx: Context, id: string): ImportRecord {
  return recordOf(ctx, getImportRow(ctx, id));
}

type Sources = Pick<ImportRow, 'paths' | 'scope' | 'options' | 'watched'>;

/** A request as it is stored, so that two which mean the same are equal. */
export function sourcesOf(ctx: Context, { paths, scope, encoding, me, dateOrder, watch }: ImportRequest): Sources {
  return {
    paths: paths.map((path) => ctx.importFiles.fullPath(path)),
    scope: label(scope),
    options: {
      ...(encoding && { encoding }),
      ...(me && { me: me.flatMap((name) => label(name) ?? []).sort() }),
      ...(dateOrder && { dateOrder }),
    },
    watched: watch ?? false,
  };
}

/** Carries on with an unfinished or a watched import of the same files, so that it can still be undone as a whole. */
export function openImport(ctx: Context, sources: Sources): ImportRecord {
  const { paths, scope, options, watched } = sources;
  const isAlike = (row: ImportRow): boolean => row.scope === scope && isDeepStrictEqual(row.options, options);
  const open = importsOf(ctx, paths).find((row) =>
    watched ? row.watched : !row.watched && isAlike(row) && recordOf(ctx, row).state !== 'done',
  );
  const id = open?.id ?? newId(ctx.random, 'imp');
  if (open && !isAlike(open)) outdateWatchedFiles(ctx, id);
  beginImport(ctx, { ...sources, id, startedAt: ctx.clock.now(), tally: JSON.stringify(emptyTally()) });
  return getImport(ctx, id);
}

/** Newest first, without those of which everything has been forgotten. */
export function listImports(ctx: Context): PastImport[] {
  return allImports(ctx)
    .map((row) => recordOf(ctx, row))
    .filter(({ id, state }) => state === 'running' || importHoldsAnything(ctx, THE_USER, { id }))
    .map(({ tally, ...record }) => ({
      ...record,
      ...reportOf(tally),
      name: nameOf(record.paths),
      pending: pendingInBatch(ctx, THE_USER, record.id).length,
    }));
}
