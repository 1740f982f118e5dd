import { ReverieError } from '#shared/errors.ts';
import { systemClock } from '../../adapters/system/index.ts';
import type { Context } from '../../engine/kernel/index.ts';
import { createStore, openDatabase } from '../../engine/store/index.ts';

function refuse(): never {
  throw new ReverieError('read-only', 'This needs the whole engine, and only a reader is open.');
}

/** A context that can only read, by words: no lock, no model, and almost no code to load. */
export function openReader(storeFile: string): Context {
  return {
    store: createStore(openDatabase(storeFile), refuse),
    clock: systemClock,
    random: Math.random,
    models: { embedder: () => null, languageModel: () => null },
    process: { pid: process.pid, lifetime: 'short', isAlive: refuse },
    hostId: 'reader',
    log: () => undefined,
    emit: refuse,
    subscribe: refuse,
    wake: refuse,
    get settings() {
      return refuse();
    },
    get workspace() {
      return refuse();
    },
    get importFiles() {
      return refuse();
    },
    get dataFolder() {
      return refuse();
    },
  };
}
