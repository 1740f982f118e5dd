import { ReverieError } from '#shared/errors.ts';
import { openReceiptTray } from '../../adapters/data-folder/receipts.ts';
import { gitRepositories } from '../../adapters/git/index.ts';
import { systemClock } from '../../adapters/system/index.ts';
import { openDatabase } from '../../engine/data/index.ts';
import type { Context } from '../../engine/kernel/index.ts';
import type { Paths } from './paths.ts';

function refuse(): never {
  throw new ReverieError('read-only', 'This needs the whole engine, and only a reader is open.');
}

/** A context that reads by words: no model, almost no code to load, and no write but a new repository's name. */
export function openReader({ storeFile, scratchFolder }: Paths): Context {
  return {
    store: openDatabase(storeFile, { beforeMigration: refuse }),
    repositories: gitRepositories,
    receipts: openReceiptTray(scratchFolder),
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
    readAttachment: refuse,
    get settings() {
      return refuse();
    },
    get workspace() {
      return refuse();
    },
    get sandbox() {
      return refuse();
    },
    get toolServers() {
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
