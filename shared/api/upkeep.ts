import { z } from 'zod';
import { Id } from '../memory.ts';
import type { Instant } from '../time.ts';
import { method, USER } from './method.ts';

/** `damaged` is a store that a restore has replaced. It is kept for salvage, and cannot itself be restored. */
export const BACKUP_REASONS = ['daily', 'before-migration', 'before-restore', 'damaged'] as const;
export type BackupReason = (typeof BACKUP_REASONS)[number];

/** One that Reverie made by itself, in the data folder. */
export interface Backup {
  file: string;
  reason: BackupReason;
  at: Instant;
  bytes: number;
}

export interface Contents {
  conversations: number;
  messages: number;
  /** Long-term ones, current or not. */
  memories: number;
}

export interface Written extends Contents {
  file: string;
  bytes: number;
}

export interface Restored extends Contents {
  /** Where the store that it replaced is now; null if that was empty. */
  previous: string | null;
}

export interface Check {
  name: 'folder' | 'store' | 'indexes' | 'backups';
  /** `repaired` had failed, and is well now. */
  state: 'ok' | 'repaired' | 'warning' | 'failed';
  /** What was found and, unless all is well, the way out. */
  detail: string;
}

export interface Checkup {
  checks: Check[];
}

/** Forgetting, undoing an import, a backup, a restore, a check or a rebuild, while it is under way. */
export interface LongWork {
  id: string;
  title: string;
  step: string;
  /** Of this step, from 0 to 1, where that is known. */
  share: number | null;
  /** False once it has committed. */
  cancellable: boolean;
}

export type UpkeepEvent =
  | { type: 'maintenance.progress'; running: LongWork[] }
  /** Something has been forgotten, so whoever has read from the store drops all copies, and these drafts. */
  | { type: 'forgotten'; draftKeys: string[] };

export interface Kept {
  storeFile: string;
  contents: Contents;
  /** Newest first. */
  backups: Backup[];
  /** `roomBytes` is what the backups may take: twice the store. */
  size: { storeBytes: number; backupBytes: number; roomBytes: number };
  /** If a store was in use here and has gone, the way back. */
  loss: string | null;
}

/** On the engine's machine, in full. */
const file = z
  .string()
  .min(1)
  .max(4096)
  .regex(/^[^\0]*$/, 'It holds a NUL.');
const destination = z.object({ file, overwrite: z.boolean().default(false) });

export const upkeepMethods = {
  /** What is under way in this host. `maintenance.progress` tells of each change. */
  'upkeep.running': method(USER, z.object({})).returns<LongWork[]>(),
  /** The call that started it then fails as `cancelled`, unless it had committed. */
  'upkeep.cancel': method(USER, z.object({ id: Id })).returns(),
  'upkeep.backups': method(USER, z.object({})).reads('memory', 'threads', 'machine').returns<Kept>(),
  /** A consistent copy of the store. Without `overwrite`, a file that is there already is a `conflict`. */
  'upkeep.backup': method(USER, destination).returns<Written>(),
  /** Everything but the indexes, as JSON Lines. */
  'upkeep.export': method(USER, destination).returns<Written>(),
  /** Puts back a backup or an export. Without `replace`, a store that holds anything is a `conflict`. */
  'upkeep.restore': method(USER, z.object({ file, replace: z.boolean().default(false) })).returns<Restored>(),
  /** Checks the folder, the store, the indexes and the backups. It reads the whole store: call it as an action. */
  'upkeep.check': method(USER, z.object({ repair: z.boolean().default(true) })).returns<Checkup>(),
};
