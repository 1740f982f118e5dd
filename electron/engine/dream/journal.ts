import type { Dream, DreamEvent, Happening, Pressure, Stage, Tally, Trigger } from '#shared/api/dream.ts';
import { ReverieError } from '#shared/errors.ts';
import {
  BOOKKEEPING,
  costOfThreads,
  type DreamRow,
  eventRows,
  findDream,
  hasBlock,
  insertDream,
  insertEvent,
  insertEventBlock,
  newestSeq,
  outcomesInBatch,
  recentDreams,
  stagesOf,
  THE_USER,
} from '../data/index.ts';
import { type Context, newId } from '../kernel/index.ts';
import { findJob } from '../threads/index.ts';

export const DREAM_JOB = 'dream';

export type NewEvent = Happening & Pick<DreamEvent, 'blockIds' | 'causeIds'> & Partial<Pick<DreamEvent, 'proposalId'>>;
export type EventOf<Kind extends Happening['kind']> = Extract<DreamEvent, { kind: Kind }>;

export function latestDream(ctx: Context): DreamRow | undefined {
  return recentDreams(ctx, 1)[0];
}

export function getDream(ctx: Context, id: string): DreamRow {
  const dream = findDream(ctx, id);
  if (!dream) throw new ReverieError('not-found', 'There is no such dream.');
  return dream;
}

/** An event about a block that was forgotten while the model thought is not kept. */
export function logEvent(
  ctx: Context,
  dreamId: string,
  stage: Stage,
  { blockIds, causeIds, proposalId = null, ...happening }: NewEvent,
): void {
  if (blockIds.some((id) => !hasBlock(ctx, BOOKKEEPING, id))) return;
  const eventId = insertEvent(ctx, { dreamId, stage, at: ctx.clock.now(), causeIds, proposalId, happening });
  for (const blockId of new Set(blockIds)) insertEventBlock(ctx, { eventId, blockId });
}

export function beginDream(ctx: Context, trigger: Trigger, pressure: Pressure, madeBy: string): string {
  const id = newId(ctx.random, 'drm');
  const seed = Math.floor(ctx.random() * 2 ** 31);
  insertDream(ctx, {
    id,
    trigger,
    pressure,
    seed,
    madeBy,
    lastSeq: newestSeq(ctx, BOOKKEEPING),
    startedAt: ctx.clock.now(),
  });
  return id;
}

export function eventsOf(ctx: Context, dreamId: string): DreamEvent[] {
  return eventRows(ctx, dreamId).map(({ happening, ...row }) => ({ ...row, ...happening }));
}

export function ofKind<Kind extends Happening['kind']>(events: readonly DreamEvent[], kind: Kind): EventOf<Kind>[] {
  return events.filter((event): event is EventOf<Kind> => event.kind === kind);
}

function tally(ctx: Context, dreamId: string, links: boolean): Tally {
  const states = outcomesInBatch(ctx, THE_USER, dreamId).flatMap(({ kind, state }) =>
    (kind === 'link') === links ? state : [],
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
    pressure,
    stagesDone: stagesOf(ctx, id).length,
    costUsd: costOfThreads(ctx, [threadId]),
    candidates: tally(ctx, id, false),
    edges: tally(ctx, id, true),
  };
}
