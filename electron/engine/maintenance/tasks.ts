import { TOPICS } from '#shared/api/method.ts';
import type { LongWork } from '#shared/api/upkeep.ts';
import { ReverieError } from '#shared/errors.ts';
import { explainStoreError, openDatabase } from '../data/index.ts';
import { type Context, type Feature, perEngine, type Task, type Work } from '../kernel/index.ts';
import type { Ports } from '../ports/index.ts';
import { TASK_STATE, type TaskLink, type TaskRequest } from '../ports/maintenance.ts';

type Features = readonly Pick<Feature<never>, 'tasks'>[];

const PROGRESS_EVERY_MS = 100;

function throwIfCancelled(state: Int32Array): void {
  if (Atomics.load(state, 0) === TASK_STATE.cancelled)
    throw new ReverieError('cancelled', 'Cancelled. Nothing was lost.');
}

async function runTask(
  ctx: Context,
  task: Task<never, unknown>,
  { input, state }: TaskRequest,
  link: TaskLink,
): Promise<unknown> {
  let told = { step: '', at: 0 };
  const work: Work = {
    progress(step, share) {
      throwIfCancelled(state);
      if (step === told.step && performance.now() - told.at < PROGRESS_EVERY_MS) return;
      told = { step, at: performance.now() };
      link.progress(step, share ?? null);
    },
    async alone(write) {
      await link.lock();
      try {
        throwIfCancelled(state);
        return write();
      } finally {
        link.unlock();
      }
    },
    settle() {
      Atomics.compareExchange(state, 0, TASK_STATE.running, TASK_STATE.settled);
      throwIfCancelled(state);
    },
  };
  try {
    throwIfCancelled(state);
    return await task.run(ctx, input as never, work);
  } catch (error) {
    throw explainStoreError(error, ctx.dataFolder.storeFile);
  }
}

function refuse(): never {
  throw new TypeError('Long work has only the store and the data folder.');
}

/** The other thread's side of `Maintenance`. */
export async function runTaskApart(
  ports: Omit<Ports, 'models'>,
  features: Features,
  request: TaskRequest,
  link: TaskLink,
): Promise<unknown> {
  const task = features.flatMap(({ tasks = [] }) => tasks).find(({ name }) => name === request.name) ?? refuse();
  const ctx: Context = {
    ...ports,
    models: { embedder: () => null, languageModel: () => null },
    store: openDatabase(ports.dataFolder.storeFile, { before: () => throwIfCancelled(request.state) }),
    hostId: request.hostId,
    emit: link.emit,
    subscribe: refuse,
    wake: refuse,
    announce: () => undefined,
    maintain: refuse,
    writable: refuse,
  };
  try {
    return await runTask(ctx, task, request, link);
  } finally {
    ctx.store.close();
  }
}

export interface Maintainer extends Pick<Context, 'maintain' | 'writable'> {
  isHeld: () => boolean;
  running: () => LongWork[];
  cancel: (id: string) => void;
  /** Cancels all that can be, and resolves when the rest has ended. */
  stop: () => Promise<unknown>;
}

/** The engine's side. Tasks take turns, since one that reads would keep another from emptying the log. */
export const maintainerOf = perEngine((ctx): Maintainer => {
  const open = new Map<string, { shown: LongWork | null; cancel: () => void; state: Int32Array }>();
  let held: PromiseWithResolvers<void> | null = null;
  let begun = 0;
  let last: Promise<unknown> = Promise.resolve();

  const running = (): LongWork[] =>
    [...open.values()].flatMap(({ shown, state }) =>
      shown ? { ...shown, cancellable: Atomics.load(state, 0) === TASK_STATE.running } : [],
    );

  function unlock(): void {
    held?.resolve();
    held = null;
  }

  async function maintain<Input, Output>(
    task: Task<Input, Output>,
    input: Input,
    signal?: AbortSignal,
  ): Promise<Output> {
    const id = `task_${++begun}`;
    const state = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
    const cancel = (): void => void Atomics.compareExchange(state, 0, TASK_STATE.running, TASK_STATE.cancelled);
    const request = { name: task.name, input, hostId: ctx.hostId, state };
    const seen = { write: false };
    const link: TaskLink = {
      emit: ctx.emit,
      progress(step, share) {
        const { title } = task;
        open.set(id, { cancel, state, shown: title ? { id, title, step, share, cancellable: true } : null });
        if (title) ctx.emit({ type: 'maintenance.progress', running: running() });
      },
      lock() {
        seen.write = true;
        if (ctx.maintenance) held = Promise.withResolvers();
        return Promise.resolve();
      },
      unlock,
    };
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel);
    link.progress('Starting', null);
    const result = last.then(() => ctx.maintenance?.(request, link) ?? runTask(ctx, task, request, link));
    last = Promise.allSettled([result]);
    try {
      return (await result) as Output;
    } finally {
      signal?.removeEventListener('abort', cancel);
      open.delete(id);
      unlock();
      if (task.title) ctx.emit({ type: 'maintenance.progress', running: running() });
      if (seen.write) ctx.announce(TOPICS);
    }
  }

  return {
    maintain,
    running,
    isHeld: () => held !== null,
    writable: async () => held?.promise,
    cancel: (id) => open.get(id)?.cancel(),
    stop() {
      for (const { cancel } of open.values()) cancel();
      return last;
    },
  };
});
