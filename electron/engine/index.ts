import { setMaxListeners } from 'node:events';
import type { Sender } from '#shared/api/clients.ts';
import type { Client, EngineEvent } from '#shared/api/index.ts';
import type { Topic } from '#shared/api/method.ts';
import { toFailure } from '#shared/errors.ts';
import { createListeners } from '#shared/listeners.ts';
import { runAgent } from './agent/index.ts';
import { explainStoreError, type Opening, outsideVersion } from './data/index.ts';
import { clientOver, createDispatch, type Dispatch } from './dispatch.ts';
import { type AnyFeature, FEATURES } from './features.ts';
import { type Context, newId, StoreHeld } from './kernel/index.ts';
import { maintainerOf, openStore } from './maintenance/index.ts';
import { hidesLocalImportsFrom, hidesPrivateFrom } from './models/index.ts';
import type { Ports } from './ports/index.ts';
import { createScheduler, runChoreIfDue } from './threads/index.ts';

export { clientOver, type Dispatch };

export interface Engine {
  ctx: Context;
  dispatch: Dispatch;
  subscribe: Client['subscribe'];
  client(caller: Sender): Client;
  /** The host calls it about once a second: leases, chores, held threads, and changes by other processes. */
  tick(): void;
  /** Resolves when this host has nothing running and nothing that it could start. */
  idle(): Promise<void>;
  close(): Promise<void>;
}

/** `hostFeatures` answer the methods that are about the machine rather than the memory. */
export function createEngine(
  ports: Ports,
  hostFeatures: readonly AnyFeature[] = [],
  opening: Pick<Opening, 'lockPatienceMs' | 'disposable'> = {},
): Engine {
  const features = [...FEATURES, ...hostFeatures];
  const listeners = createListeners<EngineEvent>();
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const changed = new Set<Topic>();
  let announcement: NodeJS.Immediate | undefined;
  let lastTrouble = '';

  const ctx: Context = {
    ...ports,
    hostId: newId(ports.random, 'host'),
    store: openStore(ports, {
      ...opening,
      before(writes) {
        if (writes && maintainer.isHeld()) throw new StoreHeld();
      },
      wrote: announce,
    }),
    emit: listeners.emit,
    subscribe: listeners.add,
    announce,
    wake: () => features.forEach((feature) => guarded(() => feature.wake?.(ctx))),
    maintain: (task, input, signal) => maintainer.maintain(task, input, signal),
    writable: () => maintainer.writable(),
    hidesPrivateFrom: (audience) => hidesPrivateFrom(ctx, audience),
    hidesLocalImportsFrom: (audience) => hidesLocalImportsFrom(ctx, audience),
  };
  const maintainer = maintainerOf(ctx);
  const jobs = Object.fromEntries(features.flatMap((feature) => Object.entries(feature.jobs ?? {})));
  const chores =
    ports.process.lifetime === 'long' ? features.flatMap((feature) => Object.entries(feature.chores ?? {})) : [];
  const scheduler = createScheduler(ctx, { agent: runAgent, jobs }, report);
  const dispatch = createDispatch(ctx, features, closing.signal);

  /** Background work has no caller to throw to, so its trouble is told to the user, once. */
  function report(error: unknown): void {
    const { code, message } = toFailure(explainStoreError(error, ports.dataFolder.storeFile));
    if (message === lastTrouble || error instanceof StoreHeld) return;
    lastTrouble = message;
    ports.log('background-trouble', { code });
    ctx.emit({ type: 'notice', title: 'Background work ran into trouble', body: message });
  }

  function guarded(work: () => void): void {
    try {
      work();
    } catch (error) {
      report(error);
    }
  }

  function announce(topics: readonly Topic[]): void {
    for (const topic of topics) changed.add(topic);
    if (changed.size === 0) return;
    announcement ??= setImmediate(() => {
      announcement = undefined;
      if (closing.signal.aborted) return;
      const event = { type: 'changed', topics: [...changed] } as const satisfies EngineEvent;
      changed.clear();
      guarded(() => scheduler.step());
      ctx.emit(event);
    });
  }

  const outside = (): unknown[] => [outsideVersion(ctx), ports.settings.get()];
  let seen = outside();

  function noticeOutsideChanges(): void {
    const before = seen;
    seen = outside();
    if (seen.some((value, index) => value !== before[index])) ctx.emit({ type: 'changed' });
  }

  try {
    for (const feature of features) feature.open?.(ctx);
  } catch (error) {
    // A store that is left open cannot be set aside by a restore.
    closing.abort();
    ctx.store.close();
    throw explainStoreError(error, ports.dataFolder.storeFile);
  }

  return {
    ctx,
    dispatch,
    subscribe: listeners.add,
    client: (caller) => clientOver(dispatch, listeners.add, caller),
    tick() {
      if (closing.signal.aborted) return;
      guarded(noticeOutsideChanges);
      for (const [name, chore] of chores) guarded(() => runChoreIfDue(ctx, name, chore));
      guarded(() => scheduler.tick());
    },
    async idle() {
      do {
        await scheduler.nextEnd();
        await new Promise(setImmediate);
      } while (announcement !== undefined || scheduler.nextEnd() !== null);
    },
    async close() {
      if (closing.signal.aborted) return;
      closing.abort();
      const maintained = maintainer.stop();
      if (maintainer.isHeld()) await maintained;
      // At once: a call that sees the abort first would take it for the user's, and cancel its job.
      await scheduler.stop().catch(report);
      await maintained;
      for (const feature of features) await feature.close?.(ctx).catch(report);
      ctx.store.close();
    },
  };
}
