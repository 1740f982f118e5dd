import { ReverieError } from '#shared/errors.ts';
import { systemClock } from '../../adapters/system/index.ts';
import { openDatabase } from '../../engine/data/index.ts';
import type { Context } from '../../engine/kernel/index.ts';

function refuse(): never {
  throw new ReverieError('read-only', 'This needs the whole engine, and only a reader is open.');
}

/** A context that can only read, by words: no lock, no model, and almost no code to load. */
export function openReader(storeFile: string): Context {
  return {
    store: openDatabase(storeFile, { wrote: refuse, beforeMigration: refuse }),
    clock: systemClock,
    random: Math.random,
    models: { embedder: () => null, languageModel: () => null },
    process: { pid: process.pid, lifetime: 'short', isAlive: refuse },
    hostId: 'reader',
    log: () => undefined,
    emit: refuse,
    subscribe: refuse,
    wake: refuse,
    announce: refuse,
    maintain: refuse,
    writable: refuse,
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
