import type { ErrorCode, Failure } from '#shared/errors.ts';
import type { Thread } from '#shared/thread.ts';
import { type Instant, MINUTE, SECOND } from '#shared/time.ts';
import type { Contender } from '../data/index.ts';

/** After this long without a slot, a thread is favoured. Only one is at a time, so a backlog cannot crowd out chat. */
export const STARVING_MS = 5 * MINUTE;

export interface Plan {
  suspend: Contender[];
  start: Contender[];
}

/** Higher priority first, and first come first served within one. */
function queueOrder(a: Contender, b: Contender): number {
  return b.priority - a.priority || a.ticket - b.ticket;
}

function starving(running: readonly Contender[], ready: readonly Contender[], now: Instant): Contender | undefined {
  if (running.some((thread) => thread.favoured)) return undefined;
  return ready
    .filter((thread) => Math.abs(now - thread.queuedAt) >= STARVING_MS)
    .sort((a, b) => a.queuedAt - b.queuedAt)[0];
}

/** Who gives up a slot and who gets one. Afterwards at most `limit` are running. */
export function plan(running: readonly Contender[], ready: readonly Contender[], limit: number, now: Instant): Plan {
  const chosen = starving(running, ready, now);
  // With a single slot, favouring would make chat wait.
  const queue = ready.map((thread) => (thread === chosen && limit > 1 ? { ...thread, favoured: 1 } : thread));
  const holds = new Set(running);
  const ranked = [...running, ...queue].sort(
    (a, b) =>
      b.favoured - a.favoured ||
      b.priority - a.priority ||
      Number(holds.has(b)) - Number(holds.has(a)) ||
      queueOrder(a, b),
  );
  return {
    suspend: ranked.slice(limit).filter((thread) => holds.has(thread)),
    start: ranked.slice(0, limit).filter((thread) => !holds.has(thread)),
  };
}

const MAX_ATTEMPTS = 3;

const FIRST_BACKOFF_MS = 30 * SECOND;

/** Trying again costs nothing and mends nothing until something else changes, so these pause a job and do not count. */
const PAUSES: Partial<Record<ErrorCode, number>> = {
  'over-budget': 5 * MINUTE,
  'no-credit': 30 * MINUTE,
  'no-key': 30 * MINUTE,
  'bad-key': 30 * MINUTE,
  'no-model': 30 * MINUTE,
};

/** The model's service is down or busy. No job is to blame, so none is given up. */
const OUTAGES: readonly ErrorCode[] = ['connection-lost', 'unavailable', 'overloaded', 'rate-limited'];
const LONGEST_BACKOFF_MS = 15 * MINUTE;

/** Whether a failure lies outside its job, which can go on once that is mended. */
export function isPause(code: ErrorCode): boolean {
  return code in PAUSES || OUTAGES.includes(code);
}

export interface Setback {
  to: 'queued' | 'failed';
  failure: Failure;
  attempts: number;
  heldUntil?: Instant;
}

/** A job is tried again: a few times, or for as long as an outage lasts. A conversation or a fork has someone waiting, who is told at once. */
export function setback(thread: Thread, failure: Failure, now: Instant): Setback {
  const pause = PAUSES[failure.code];
  if (thread.kind === 'job' && pause)
    return { to: 'queued', failure, attempts: thread.attempts, heldUntil: now + pause };
  const attempts = thread.attempts + 1;
  const spent = attempts >= MAX_ATTEMPTS && !OUTAGES.includes(failure.code);
  if (thread.kind !== 'job' || spent) return { to: 'failed', failure, attempts };
  const backoff = Math.min(FIRST_BACKOFF_MS * 4 ** thread.attempts, LONGEST_BACKOFF_MS);
  return { to: 'queued', failure, attempts, heldUntil: now + backoff };
}
