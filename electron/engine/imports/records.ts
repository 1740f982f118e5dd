import type { ImportState, PastImport } from '#shared/api/imports.ts';
import { type Failure, ReverieError } from '#shared/errors.ts';
import type { Thread } from '#shared/thread.ts';
import type { Instant } from '#shared/time.ts';
import {
  allImports,
  beginImport,
  findImport,
  importHoldsAnything,
  type ImportRow,
  importsOf,
  pendingInBatch,
  THE_USER,
} from '../data/index.ts';
import { type Context, newId } from '../kernel/index.ts';
import { findJob, isUnfinished } from '../threads/index.ts';
import { nameOf } from './scan.ts';
import { emptyTally, reportOf, type Tally } from './tally.ts';

export const IMPORT_JOB = 'import';

export interface ImportRecord {
  id: string;
  paths: string[];
  scope: string | null;
  startedAt: Instant;
  tally: Tally;
  state: ImportState;
  failure: Failure | null;
}

function stateOf(job: Thread | undefined, failure: Failure | null): ImportState {
  if (failure) return 'failed';
  if (job && isUnfinished(job)) return 'running';
  return job?.state === 'cancelled' ? 'cancelled' : 'done';
}

function recordOf(ctx: Context, { refusal, tally, ...row }: ImportRow): ImportRecord {
  const job = findJob(ctx, IMPORT_JOB, row.id);
  const failure = refusal ?? job?.failure ?? null;
  return { ...row, tally: JSON.parse(tally) as Tally, failure, state: stateOf(job, failure) };
}

export function getImport(ctx: Context, id: string): ImportRecord {
  const row = findImport(ctx, id);
  if (!row) throw new ReverieError('not-found', `There is no import ${id}.`);
  return recordOf(ctx, row);
}

/** Carries on with an unfinished import of the same files, so that it can still be undone as a whole. */
export function openImport(ctx: Context, paths: string[], scope: string | null): ImportRecord {
  const id =
    importsOf(ctx, paths, scope).find((row) => recordOf(ctx, row).state !== 'done')?.id ?? newId(ctx.random, 'imp');
  beginImport(ctx, { id, paths, scope, startedAt: ctx.clock.now(), tally: JSON.stringify(emptyTally()) });
  return getImport(ctx, id);
}

/** Newest first, without those of which everything has been forgotten. */
export function listImports(ctx: Context): PastImport[] {
  return allImports(ctx)
    .map((row) => recordOf(ctx, row))
    .filter(({ id, state }) => state === 'running' || importHoldsAnything(ctx, THE_USER, id))
    .map(({ tally, ...record }) => ({
      ...record,
      ...reportOf(tally),
      name: nameOf(record.paths),
      pending: pendingInBatch(ctx, THE_USER, record.id).length,
    }));
}
