import type { Failure } from './errors.ts';
import type { Origin } from './memory.ts';
import type { CaptureMode } from './settings.ts';
import type { Instant } from './time.ts';

export type ThreadKind = 'conversation' | 'fork' | 'job';

/** A conversation with nothing to answer is `done`; its next message queues it again. */
export type ThreadState = 'queued' | 'running' | 'waiting' | 'suspended' | 'done' | 'failed' | 'cancelled';

export const PRIORITY = { conversation: 10, fork: 8, job: 5 } as const satisfies Record<ThreadKind, number>;

export const UNFINISHED_STATES: readonly ThreadState[] = ['queued', 'running', 'waiting', 'suspended'];

export interface Thread {
  id: string;
  kind: ThreadKind;
  state: ThreadState;
  priority: number;
  parentId: string | null;
  title: string;
  scope: string | null;
  origin: Origin;
  importId: string | null;
  /** What the conversation was called where it came from. */
  externalId: string | null;
  incognito: boolean;
  /** Overrides the setting. */
  capture: CaptureMode | null;
  /** A folder that the user attached, which the thread and its forks may read. */
  folder: string | null;
  /** Which job this is, and the id of what it works on. */
  job: string | null;
  subjectId: string | null;
  /** Why it failed, or why it is queued for later. */
  failure: Failure | null;
  attempts: number;
  heldUntil: Instant | null;
  createdAt: Instant;
  /** Its newest message, or its last move. */
  updatedAt: Instant;
  /** When the conversation was ended; a new message clears it. */
  closedAt: Instant | null;
}
