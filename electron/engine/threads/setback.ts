import type { ErrorCode, Failure } from '#shared/errors.ts';
import type { Thread } from '#shared/thread.ts';
import { type Instant, MINUTE, SECOND } from '#shared/time.ts';

const MAX_ATTEMPTS = 3;
const FIRST_BACKOFF_MS = 30 * SECOND;

/** Trying again costs nothing and mends nothing until something else changes, so these pause a job and do not count. */
const PAUSES: Partial<Record<ErrorCode, number>> = {
  'over-budget': 5 * MINUTE,
  'no-credit': 30 * MINUTE,
  'no-key': 30 * MINUTE,
  'bad-key': 30 * MINUTE,
};

export interface Setback {
  to: 'queued' | 'failed';
  failure: Failure;
  attempts: number;
  heldUntil?: Instant;
}

/** A job is tried again, a few times. A conversation or a fork has someone waiting, who is told at once. */
export function setback(thread: Thread, failure: Failure, now: Instant): Setback {
  const pause = PAUSES[failure.code];
  if (thread.kind === 'job' && pause)
    return { to: 'queued', failure, attempts: thread.attempts, heldUntil: now + pause };
  const attempts = thread.attempts + 1;
  if (thread.kind !== 'job' || attempts >= MAX_ATTEMPTS) return { to: 'failed', failure, attempts };
  return { to: 'queued', failure, attempts, heldUntil: now + FIRST_BACKOFF_MS * 4 ** thread.attempts };
}
