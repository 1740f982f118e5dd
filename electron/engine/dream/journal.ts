import type { Dream, DreamEvent, Happening, Pressure, Stage, StageLog, Tally, Trigger } from '#shared/api/dream.ts';
import { ReverieError } from '#shared/errors.ts';
import type { Instant } from '#shared/time.ts';
import { type Context, newId } from '../kernel/index.ts';
import { costOfThreads } from '../spend/index.ts';
import { findJob } from '../threads/index.ts';

export const DREAM_JOB = 'dream';

export interface DreamRow {
  /** Counts the dreams, from 1. */
  number: number;
  id: string;
  trigger: Trigger;
  pressure: string;
  seed: number;
  madeBy: string;
  lastSeq: number;
  startedAt: Instant;
  endedAt: Instant | null;
}

export type NewEvent = Happening & Pick<DreamEvent, 'blockIds' | 'causeIds'> & Partial<Pick<DreamEvent, 'proposalId'>>;
export type EventOf<Kind extends Happening['kind']> = Extract<DreamEvent, { kind: Kind }>;

/** Newest first. */
export function selectDreams(ctx: Context, clause: string, limit: number, ...params: unknown[]): DreamRow[] {
  return ctx.store.all<DreamRow>(
    `SELECT rowid AS number, * FROM dream WHERE ${clause} ORDER BY rowid DESC LIMIT ?`,
    ...params,
    limit,
  );
}

export function latestDream(ctx: Context): DreamRow | undefined {
  return selectDreams(ctx, 'true', 1)[0];
}

/** What comes after this block is new to the next dream. One that did not finish has seen nothing. */
export function dreamtUpTo(ctx: Context): number {
  return ctx.store.number('SELECT max(lastSeq) FROM dream WHERE endedAt IS NOT NULL');
}

export function getDream(ctx: Context, id: string): DreamRow {
  const [dream] = selectDreams(ctx, 'id = ?', 1, id);
  if (!dream) throw new ReverieError('not-found', `There is no dream ${id}.`);
  return dream;
}

export function insertDream(ctx: Context, trigger: Trigger, pressure: Pressure, madeBy: string): string {
  const id = newId(ctx.random, 'drm');
  const [seed, lastSeq] = [Math.floor(ctx.random() * 2 ** 31), ctx.store.number('SELECT max(seq) FROM memory_block')];
  ctx.store.insert('dream', {
    id,
    trigger,
    pressure: JSON.stringify(pressure),
    seed,
    madeBy,
    lastSeq,
    startedAt: ctx.clock.now(),
  });
  return id;
}

export function stagesOf(ctx: Context, dreamId: string): StageLog[] {
  return ctx.store.all<StageLog>(
    'SELECT stage, startedAt, ms, costUsd, inputs, outputs FROM dream_stage WHERE dreamId = ? ORDER BY rowid',
    dreamId,
  );
}

/** An event about a block that was forgotten while the model thought is not kept. */
export function logEvent(
  ctx: Context,
  dreamId: string,
  stage: Stage,
  { blockIds, causeIds, proposalId = null, ...happening }: NewEvent,
): void {
  if (blockIds.some((id) => ctx.store.number('SELECT count(*) FROM memory_block WHERE id = ?', id) === 0)) return;
  const eventId = ctx.store.insert('dream_event', {
    dreamId,
    stage,
    at: ctx.clock.now(),
    causeIds: JSON.stringify(causeIds),
    proposalId,
    happening: JSON.stringify(happening),
  });
  for (const blockId of new Set(blockIds)) ctx.store.insert('dream_event_block', { eventId, blockId });
}

export function eventsOf(ctx: Context, dreamId: string): DreamEvent[] {
  return ctx.store
    .all<Pick<DreamEvent, 'id' | 'stage' | 'at' | 'proposalId'> & { causeIds: string; happening: string }>(
      'SELECT id, stage, at, proposalId, causeIds, happening FROM dream_event WHERE dreamId = ? ORDER BY id',
      dreamId,
    )
    .map(({ happening, causeIds, ...row }) => ({
      ...row,
      ...(JSON.parse(happening) as Happening),
      causeIds: JSON.parse(causeIds) as number[],
      blockIds: ctx.store.column<string>(
        'SELECT blockId FROM dream_event_block WHERE eventId = ? ORDER BY rowid',
        row.id,
      ),
    }));
}

export function ofKind<Kind extends Happening['kind']>(events: readonly DreamEvent[], kind: Kind): EventOf<Kind>[] {
  return events.filter((event): event is EventOf<Kind> => event.kind === kind);
}

function tally(ctx: Context, dreamId: string, links: boolean): Tally {
  const states = ctx.store.column<string>(
    `SELECT state FROM proposal WHERE batchId = ? AND (kind = 'link') = ?`,
    dreamId,
    Number(links),
  );
  const count = (wanted: string): number => states.filter((state) => state === wanted).length;
  return {
    proposed: states.length,
    accepted: count('approved'),
    rejected: count('rejected'),
    waiting: count('pending'),
  };
}

export function describeDream(
  ctx: Context,
  { id, trigger, pressure, seed, madeBy, startedAt, endedAt }: DreamRow,
): Dream {
  const { id: threadId = '', state = 'done', failure = null } = findJob(ctx, DREAM_JOB, id) ?? {};
  return {
    id,
    threadId,
    state,
    failure,
    trigger,
    seed,
    madeBy,
    startedAt,
    endedAt,
    pressure: JSON.parse(pressure) as Pressure,
    stagesDone: stagesOf(ctx, id).length,
    costUsd: costOfThreads(ctx, [threadId]),
    candidates: tally(ctx, id, false),
    edges: tally(ctx, id, true),
  };
}
