import type { z } from 'zod';
import type { EngineEvent } from '#shared/api/index.ts';
import type { Caller, Method, OutputOf, Topic } from '#shared/api/method.ts';
import { ReverieError } from '#shared/errors.ts';
import type { Thread } from '#shared/thread.ts';
import type { Instant } from '#shared/time.ts';
import type { Audience, WithStore } from '../data/index.ts';
import type { Ports } from '../ports/index.ts';

/** What every function of the engine is given. */
export interface Context extends Ports, WithStore {
  /** Names this engine among those that have the store open. */
  hostId: string;
  emit: (event: EngineEvent) => void;
  /** Sends `changed`, soon and once for many. A write to the store does this by itself. */
  announce(topics: readonly Topic[]): void;
  subscribe(listener: (event: EngineEvent) => void): () => void;
  /** Tells every feature that someone is here: a chat turn, a hook prompt or an MCP call. */
  wake(): void;
  /** Runs long work off this thread, after any that was asked for earlier. The signal cancels it, up to its commit. */
  maintain<Input, Output>(task: Task<Input, Output>, input: Input, signal?: AbortSignal): Promise<Output>;
  /** Resolves once long work does not hold the write lock. Until then a write throws `StoreHeld`, and never blocks. */
  writable(): Promise<void>;
}

/** A cache or a live handle, made on first use for each engine. Anything that must survive a restart is a row. */
export function perEngine<Value extends object>(create: (ctx: Context) => Value): (ctx: Context) => Value {
  const values = new WeakMap<Context, Value>();
  return (ctx) => {
    const value = values.get(ctx) ?? create(ctx);
    values.set(ctx, value);
    return value;
  };
}

export interface Call {
  caller: Caller;
  /** Whom its reads are for: the caller, in the `scope` that its input names, as far as a client's grant allows. */
  audience: Audience;
  /** Where a client works. */
  place?: { scope: string | null; checkout: string | null };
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

/** What long work has, beside a context of its own with no models. */
export interface Work {
  /** Says how far it is, and throws if it has been cancelled. So does any query. */
  progress(step: string, share?: number): void;
  /** For any write: nothing else in this host writes meanwhile. */
  alone<Result>(write: () => Result): Promise<Result>;
  /** The last thing in the transaction that counts. It throws if the work has been cancelled; after it, it cannot be. */
  settle(): void;
}

/** Long work on the store. Its input and output cross to another thread, so they are plain data. */
export interface Task<Input, Output> {
  name: string;
  /** For the user. A task with none is not shown. */
  title?: string;
  run(ctx: Context, input: Input, work: Work): Output | Promise<Output>;
}

/** A call or a run that meets this has written nothing since its last `await`, and is made again. */
export class StoreHeld extends ReverieError {
  constructor() {
    super('store-busy', 'Reverie is doing long work on the store. Try again in a moment.');
  }
}

export interface Feature<Methods extends Record<string, Method>> {
  handlers: Handlers<Methods>;
  jobs?: Record<string, Job>;
  chores?: Record<string, Chore>;
  tasks?: readonly Task<never, unknown>[];
  /** Once the store is open, before any call. */
  open?(ctx: Context): void;
  /** Before the store is closed. A killed process never gets here, so nothing may depend on it. */
  close?(ctx: Context): Promise<void>;
  /** At each chat turn, hook prompt and MCP call. It must not delay them. */
  wake?(ctx: Context): void;
}
