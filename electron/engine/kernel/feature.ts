import type { z } from 'zod';
import type { Caller, Method, OutputOf } from '#shared/api/method.ts';
import type { Thread } from '#shared/thread.ts';
import type { Instant } from '#shared/time.ts';
import type { Context } from './context.ts';

export interface Call {
  caller: Caller;
  signal: AbortSignal;
}

export type Handlers<Methods extends Record<string, Method>> = {
  [Name in keyof Methods]: (
    ctx: Context,
    input: z.output<Methods[Name]['input']>,
    call: Call,
  ) => OutputOf<Methods[Name]> | Promise<OutputOf<Methods[Name]>>;
};

/** One stretch of a thread's work, from getting a slot to giving it up. */
export interface Run {
  thread: Thread;
  /** Fires when the thread is cancelled, suspended or taken over. */
  signal: AbortSignal;
  /** A transaction that throws `cancelled`, and writes nothing, if this run no longer holds the thread. */
  commit: <Result>(write: () => Result) => Result;
}

/** `waiting` lasts until the thread is woken. `heldUntil` gives up the slot and queues it for later. */
export type Outcome = 'done' | 'waiting' | { heldUntil: Instant };

/** It may be stopped at any `await` and called again, in any process, so it starts from what is in the store. */
export type Runner = (ctx: Context, run: Run) => Promise<Outcome>;

export interface Job {
  run: Runner;
  /** How many of this job may run at once; one if not given. */
  concurrency?: number;
}

/** A short, regular look at the store, by one long-lived host. Anything slow it queues as a job. */
export interface Chore {
  everyMs: number;
  run(ctx: Context): void;
}

export interface Feature<Methods extends Record<string, Method>> {
  handlers: Handlers<Methods>;
  jobs?: Record<string, Job>;
  chores?: Record<string, Chore>;
  /** Once the store is open, before any call. */
  open?(ctx: Context): void;
  /** Before the store is closed. A killed process never gets here, so nothing may depend on it. */
  close?(ctx: Context): Promise<void>;
  /** At each chat turn, hook prompt and MCP call. It must not delay them. */
  wake?(ctx: Context): void;
}
