import { z } from 'zod';
import { Id } from '../memory.ts';
import type { Thread } from '../thread.ts';
import { HOUR, type Instant } from '../time.ts';
import { method, USER } from './method.ts';

/** A stretch in which a thread held a slot. */
export interface Run {
  threadId: string;
  startedAt: Instant;
  endedAt: Instant | null;
}

export interface Broadcast {
  id: number;
  threadId: string;
  text: string;
  at: Instant;
  deliveries: { threadId: string; deliveredAt: Instant | null }[];
}

export interface WorkingEntry {
  key: string;
  value: string;
  threadId: string | null;
  expiresAt: Instant;
  /** Only threads in this project, or like its writer in none, can read it. */
  scope: string | null;
}

export interface ThreadsOverview {
  /** All that are unfinished or failed, those that ran in the window, and their ancestors. */
  threads: Thread[];
  /** Ids, in the order in which they will get a slot. */
  queue: string[];
  running: number;
  limit: number;
  runs: Run[];
  broadcasts: Broadcast[];
  workingMemory: WorkingEntry[];
  /** Set while a rate limit holds every thread back. */
  slowedUntil: Instant | null;
  at: Instant;
}

export interface ScratchFile {
  name: string;
  path: string;
  bytes: number;
}

export interface ThreadDetail {
  thread: Thread;
  forks: Thread[];
  files: ScratchFile[];
  costUsd: number;
}

export const threadsMethods = {
  'threads.overview': method(USER, z.object({ windowMs: z.int().positive().default(HOUR) }))
    .reads('threads', 'settings')
    .returns<ThreadsOverview>(),
  'threads.show': method(USER, z.object({ id: Id }))
    .reads('threads', 'spend', 'machine')
    .returns<ThreadDetail>(),
  'threads.readFile': method(USER, z.object({ id: Id, name: z.string().min(1).max(1000) }))
    .reads('threads', 'machine')
    .returns<{ text: string }>(),
  /** Cancels its forks too. */
  'threads.cancel': method(USER, z.object({ id: Id })).returns<Thread>(),
  /** Queues a failed or cancelled job, reply or fork again. */
  'threads.retry': method(USER, z.object({ id: Id })).returns<Thread>(),
};
