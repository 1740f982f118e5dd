import type { Database } from 'better-sqlite3';
import type { Block } from '#shared/memory.ts';
import type { Proposal } from '#shared/proposal.ts';
import type { Thread } from '#shared/thread.ts';
import { getThread, indexProblems, THE_USER, type WithStore, wordIndexIsSound } from '../engine/data/index.ts';
import { amount, column, rows, write } from '../engine/data/query.ts';
import { connectionOf } from '../engine/data/store.ts';
import type { Context } from '../engine/kernel/index.ts';
import { findProposals } from '../engine/review/index.ts';

/** Raw SQL, for a test or a benchmark that must look behind the data layer, or do damage. */
export interface Sql {
  db: Database;
  all: <Row = Record<string, unknown>>(sql: string, ...params: unknown[]) => Row[];
  column: <Value = unknown>(sql: string, ...params: unknown[]) => Value[];
  number: (sql: string, ...params: unknown[]) => number;
  run: (sql: string, ...params: unknown[]) => number;
}

export function sqlOn(ctx: WithStore): Sql {
  return {
    db: connectionOf(ctx).db,
    all: (sql, ...params) => rows<never, unknown[]>(sql)(ctx, ...params),
    column: (sql, ...params) => column<never, unknown[]>(sql)(ctx, ...params),
    number: (sql, ...params) => amount<unknown[]>(sql)(ctx, ...params),
    run: (sql, ...params) => write<unknown[]>(sql)(ctx, ...params),
  };
}

// Each `clause` is what follows WHERE.

export function selectBlocks(ctx: Context, clause: string, ...params: unknown[]): Block[] {
  return sqlOn(ctx).all(`SELECT * FROM memory_block WHERE ${clause}`, ...params);
}

export function selectProposals(ctx: Context, clause: string, ...params: unknown[]): Proposal[] {
  return findProposals(ctx, THE_USER, sqlOn(ctx).column(`SELECT id FROM proposal WHERE ${clause}`, ...params));
}

export function selectThreads(ctx: Context, clause: string, ...params: unknown[]): Thread[] {
  return sqlOn(ctx)
    .column<string>(`SELECT id FROM thread WHERE ${clause}`, ...params)
    .map((id) => getThread(ctx, id));
}

/** A sentence for each way in which the indexes disagree with the blocks. */
export function checkIndexes(ctx: WithStore): string[] {
  return [...indexProblems(ctx), ...(wordIndexIsSound(ctx) ? [] : ['The word index is damaged.'])];
}
