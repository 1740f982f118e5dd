import { setImmediate } from 'node:timers/promises';
import { toFailure } from '#shared/errors.ts';
import { SECOND } from '#shared/time.ts';
import {
  BOOKKEEPING,
  changedSinceRead,
  isImporting,
  markRead,
  newestSeq,
  nextDueName,
  readableBetween,
  readMark,
  seqAfter,
  writeMark,
} from '../data/index.ts';
import type { Context, Outcome, Run } from '../kernel/index.ts';
import { fileAll, fileBlock, judgeName } from '../names/index.ts';
import { queueJob, runJob } from '../threads/index.ts';
import { suggestJoins } from './joining.ts';

// A verdict files its own memories. Messages are read afterwards, in order, so an older store is read like a new one.

const READ_UP_TO = 'pages:read';
const BLOCKS_PER_STEP = 100;
/** So few take less time than a job would, and need no place in the Threads view. */
const STEPS_AT_ONCE = 10;
const WAIT_FOR_IMPORT_MS = 5 * SECOND;

export const READ_FOR_NAMES = { job: 'pages', title: 'Finding people, places and projects' };

export function countUnread(ctx: Context): number {
  return Math.max(0, newestSeq(ctx, BOOKKEEPING) - readMark(ctx, READ_UP_TO));
}

function hasWork(ctx: Context): boolean {
  return countUnread(ctx) > 0 || nextDueName(ctx) !== undefined || changedSinceRead(ctx, 1).length > 0;
}

/** A short piece of what is left to do. It needs a transaction. */
function step(ctx: Context): void {
  const readUpTo = readMark(ctx, READ_UP_TO);
  const due = nextDueName(ctx);
  if (due) {
    judgeName(ctx, due, readUpTo);
    suggestJoins(ctx, due);
    return;
  }
  const changed = changedSinceRead(ctx, BLOCKS_PER_STEP);
  if (changed.length > 0) {
    fileAll(ctx, changed);
    markRead(ctx, changed);
    return;
  }
  const last = Math.min(newestSeq(ctx, BOOKKEEPING), seqAfter(ctx, BOOKKEEPING, readUpTo) + BLOCKS_PER_STEP);
  for (const block of readableBetween(ctx, BOOKKEEPING, readUpTo, last)) fileBlock(ctx, block);
  if (last > readUpTo) writeMark(ctx, READ_UP_TO, last);
}

export async function runReading(ctx: Context, run: Run): Promise<Outcome> {
  while (hasWork(ctx)) {
    // An import's words are not in the index until its end.
    if (isImporting(ctx)) return { heldUntil: ctx.clock.now() + WAIT_FOR_IMPORT_MS };
    run.commit(() => step(ctx));
    await setImmediate();
    await ctx.writable();
  }
  return 'done';
}

/** Does the work if there is little of it. True if some is left. */
function readLittle(ctx: Context): boolean {
  if (!hasWork(ctx)) return false;
  if (countUnread(ctx) > BLOCKS_PER_STEP) return true;
  return ctx.store.transaction(() => {
    for (let steps = 0; steps < STEPS_AT_ONCE && hasWork(ctx); steps++) step(ctx);
    return hasWork(ctx);
  });
}

export function keepUp(ctx: Context): void {
  if (!isImporting(ctx) && readLittle(ctx)) queueJob(ctx, READ_FOR_NAMES);
}

export async function catchUp(ctx: Context, signal: AbortSignal): Promise<null> {
  if (!isImporting(ctx) && readLittle(ctx)) await runJob(ctx, READ_FOR_NAMES, signal);
  return null;
}

/** What an import brings, and a name that has begun to recur, need not wait for the chore. */
export function watchForNames(ctx: Context): void {
  let imported = false;
  ctx.subscribe((event) => {
    if (event.type !== 'changed' || !ctx.store.isOpen()) return;
    imported ||= event.topics?.includes('imports') ?? false;
    try {
      const isCalledFor = imported ? !isImporting(ctx) : event.topics?.includes('proposals') && nextDueName(ctx);
      if (!isCalledFor) return;
      keepUp(ctx);
      imported = false;
    } catch (error) {
      // A listener has no caller. The chore makes the same call, and tells the user if it fails again.
      ctx.log('pages-not-read', { code: toFailure(error).code });
    }
  });
}
