import type { Backup, BackupReason } from '#shared/api/upkeep.ts';
import type { Instant } from '#shared/time.ts';

export interface ScratchEntry {
  threadId: string;
  file: string;
  /** Its name, then what it holds. */
  read(): string;
}

export interface KeptCopy extends Backup {
  /** It outlasts packing, which changes `file`. */
  name: string;
  packed: boolean;
}

/** The files beside the store, and those that the user names for a backup or an export. */
export interface DataFolder {
  readonly storeFile: string;
  /** Newest first. */
  backups(): KeptCopy[];
  /** One that no backup has yet. */
  backupFile(reason: BackupReason, at: Instant): string;
  /** A new, empty file that only the user can read: beside `destination`, or else among the backups. */
  draft(destination?: string): string;
  /** Puts a finished draft on the disk, and in its place, in one step. */
  publish(draft: string, destination: string): void;
  /** The same for a backup that has been written again. */
  replaceBackup(backup: KeptCopy, draft: string, packed: boolean): void;
  /** Those among the backups whose process has died or, with `all`, any. */
  removeDrafts(which: 'abandoned' | 'all'): void;
  /** `onStep` is told the share that is done, and stops it by throwing. */
  pack(file: string, draft: string, onStep: (share: number) => void): Promise<void>;
  /** Copies a file, packed or not, with its log. False if it is packed and damaged: the draft has what could be read. */
  unpack(file: string, draft: string, onStep: (share: number) => void): Promise<boolean>;
  /** What must still be taken out of a backup, as notes that lie beside it. Oldest first. */
  debts(): { backupName: string; file: string; read(): unknown }[];
  addDebt(backupName: string, debt: object): void;
  /** Whether a store here has ever held anything. A file says so, and outlives the store. */
  wasInUse(): boolean;
  noteInUse(): void;
  /** With any files that SQLite keeps beside it. */
  move(file: string, destination: string): void;
  remove(file: string): void;
  /** Null if there is no such file. */
  sizeOf(file: string): number | null;
  writtenAt(file: string): Instant | null;
  /** Whether it is the store, or a file that SQLite keeps beside it. */
  isStore(file: string): boolean;
  /** It throws if there is no such file. */
  kindOf(file: string): 'database' | 'packed' | 'archive' | 'other';
  writeLines(file: string, lines: Iterable<string>): Promise<void>;
  readLines(file: string): AsyncIterable<string>;
  /** Whatever text a file's bytes hold, in pieces that overlap by more than any phrase. None if it is gone. */
  textsIn(file: string): Iterable<string>;
  scratchFiles(): ScratchEntry[];
  /** The files that a browser sent to be imported, apart from those that were sent along with `except`. */
  uploads(except: readonly string[]): string[];
  removeUploads(except: readonly string[]): void;
  /** Transcripts that a hook could not hand over, and left word of. */
  waitingTranscripts(): { file: string; call: unknown }[];
  freeBytes(): number;
  /** What other users of this machine can open. */
  exposed(): string[];
  makePrivate(): void;
}
