import type { Backup, BackupReason } from '#shared/api/upkeep.ts';
import type { Instant } from '#shared/time.ts';

export interface ScratchEntry {
  threadId: string;
  file: string;
  /** Its name, then what it holds. */
  read(): string;
}

/** The files beside the store, and those that the user names for a backup or an export. */
export interface DataFolder {
  readonly storeFile: string;
  /** Newest first. */
  backups(): Backup[];
  backupFile(reason: BackupReason, at: Instant): string;
  /** A new, empty file that only the user can read: beside `destination`, or else among the backups. */
  draft(destination?: string): string;
  /** Puts a finished draft on the disk, and in its place, in one step. */
  publish(draft: string, destination: string): void;
  /** Those among the backups whose process has died or, with `all`, any. */
  removeDrafts(which: 'abandoned' | 'all'): void;
  /** With any files that SQLite keeps beside it. */
  move(file: string, destination: string): void;
  remove(file: string): void;
  /** Null if there is no such file. */
  sizeOf(file: string): number | null;
  /** Whether it is the store, or a file that SQLite keeps beside it. */
  isStore(file: string): boolean;
  isDatabase(file: string): boolean;
  writeLines(file: string, lines: Iterable<string>): Promise<void>;
  readLines(file: string): AsyncIterable<string>;
  scratchFiles(): ScratchEntry[];
  /** The copies that a browser sent to be imported. */
  removeUploads(except: readonly string[]): void;
  /** Transcripts that a hook could not hand over, and left word of. */
  waitingTranscripts(): { file: string; call: unknown }[];
  freeBytes(): number;
  /** What other users of this machine can open. */
  exposed(): string[];
  makePrivate(): void;
}
