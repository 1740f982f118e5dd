import type { EngineEvent } from '#shared/api/index.ts';
import type { Ports } from '../ports/index.ts';
import type { Store } from '../store/index.ts';

/** What every function of the engine is given. */
export interface Context extends Ports {
  store: Store;
  /** Names this engine among those that have the store open. */
  hostId: string;
  /** `changed` is sent by itself, after any write. */
  emit(event: EngineEvent): void;
  subscribe(listener: (event: EngineEvent) => void): () => void;
  /** Tells every feature that someone is here: a chat turn, a hook prompt or an MCP call. */
  wake(): void;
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
