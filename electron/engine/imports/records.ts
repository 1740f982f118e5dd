import type { ImportState, PastImport } from '#shared/api/imports.ts';
import { type Failure, ReverieError } from '#shared/errors.ts';
import type { Thread } from '#shared/thread.ts';
import type { Instant } from '#shared/time.ts';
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

type Row = Pick<ImportRecord, 'id' | 'scope' | 'startedAt'> & { paths: string; tally: string; refusal: string | null };

function stateOf(job: Thread | undefined, failure: Failure | null): ImportState {
  if (failure) return 'failed';
  if (job && isUnfinished(job)) return 'running';
  return job?.state === 'cancelled' ? 'cancelled' : 'done';
}

/** `clause` is what follows WHERE. */
function selectImports(ctx: Context, clause: string, ...params: unknown[]): ImportRecord[] {
  return ctx.store.all<Row>(`SELECT * FROM import WHERE ${clause}`, ...params).map(({ refusal, ...row }) => {
    const job = findJob(ctx, IMPORT_JOB, row.id);
    const failure = refusal === null ? (job?.failure ?? null) : (JSON.parse(refusal) as Failure);
    const [paths, tally] = [JSON.parse(row.paths) as string[], JSON.parse(row.tally) as Tally];
    return { ...row, paths, tally, failure, state: stateOf(job, failure) };
  });
}

export function getImport(ctx: Context, id: string): ImportRecord {
  const [record] = selectImports(ctx, 'id = ?', id);
  if (!record) throw new ReverieError('not-found', `There is no import ${id}.`);
  return record;
}

/** Carries on with an unfinished import of the same files, so that it can still be undone as a whole. */
export function openImport(ctx: Context, paths: string[], scope: string | null): ImportRecord {
  const same = selectImports(ctx, 'paths = ? AND scope IS ?', JSON.stringify(paths), scope);
  const id = same.find(({ state }) => state !== 'done')?.id ?? newId(ctx.random, 'imp');
  ctx.store.run(
    'INSERT INTO import VALUES (?, ?, ?, ?, NULL, ?) ON CONFLICT DO UPDATE SET refusal = NULL',
    id,
    JSON.stringify(paths),
    scope,
    ctx.clock.now(),
    JSON.stringify(emptyTally()),
  );
  return getImport(ctx, id);
}

export function saveTally(ctx: Context, id: string, tally: Tally): void {
  ctx.store.run('UPDATE import SET tally = ? WHERE id = ?', JSON.stringify(tally), id);
}

export function saveRefusal(ctx: Context, id: string, refusal: Failure): void {
  ctx.store.run('UPDATE import SET refusal = ? WHERE id = ?', JSON.stringify(refusal), id);
}

export function deleteImport(ctx: Context, id: string): void {
  ctx.store.run('DELETE FROM thread WHERE job = ? AND subjectId = ?', IMPORT_JOB, id);
  ctx.store.run('DELETE FROM import WHERE id = ?', id);
}

export function holdsAnything(ctx: Context, id: string): boolean {
  return ctx.store.number('SELECT 1 FROM memory_block WHERE importId = ? LIMIT 1', id) === 1;
}

export function pendingProposals(ctx: Context, id: string): string[] {
  return ctx.store.column<string>(`SELECT id FROM proposal WHERE batchId = ? AND state = 'pending' ORDER BY seq`, id);
}

/** Newest first, without those of which everything has been forgotten. */
export function listImports(ctx: Context): PastImport[] {
  return selectImports(ctx, 'TRUE ORDER BY rowid DESC')
    .filter(({ id, state }) => state === 'running' || holdsAnything(ctx, id))
    .map(({ tally, ...record }) => ({
      ...record,
      ...reportOf(tally),
      name: nameOf(record.paths),
      pending: pendingProposals(ctx, record.id).length,
    }));
}
