import type { UsualFolder } from '#shared/api/imports.ts';
import type { ReadBatch, ReadRequest } from '../imports/index.ts';

/** Is told how the reading of a file's text goes. */
export interface TextWatcher {
  /** How many of the file's `bytes` have been read. */
  onBytes?: (read: number) => void;
  /** Not called for UTF-8. */
  onEncoding?: (encoding: string) => void;
  /** Some bytes were no text in the encoding, and stand as U+FFFD. */
  onLoss?: () => void;
}

/** One file to be imported, on disk or inside an archive. */
export interface ImportFile {
  /** What the user would call it: "export.zip/conversations.json". */
  name: string;
  /** Where it is, in full and with forward slashes. */
  path: string;
  /** Whether the user named this very file, and not just a folder or an archive that holds it. */
  chosen: boolean;
  bytes: number;
  modifiedAt: number;
  /** Its text, decoded, from the start on every call. */
  text(watcher?: TextWatcher): AsyncIterable<string>;
  /** All its bytes, for a format that cannot be read from the start. */
  content(): Promise<Buffer>;
}

export interface ImportListing {
  files: ImportFile[];
  /** What was found in a folder or an archive and will not be opened. */
  passedOver: { name: string; reason: string }[];
  close(): Promise<void>;
}

export interface ImportFiles {
  /** Lists what the paths hold, looking into folders and archives. Refuses a missing path and an archive past the limits. */
  open(paths: string[], signal?: AbortSignal, encoding?: string): Promise<ImportListing>;
  /** Reads the files on another thread, a little ahead of the caller. Without it they are read on the engine's own. */
  readApart?: (request: ReadRequest, signal: AbortSignal) => AsyncIterable<ReadBatch>;
  /** A path as it was typed, in full: `~` is the home folder. */
  fullPath(typed: string): string;
  /** A path that leads into an archive counts as a file. */
  kindAt(path: string): 'file' | 'folder' | null;
  /** Calls `onChange` once it is watching, and then whenever files have changed and gone quiet. Gives the way to stop. */
  watch(folders: string[], onChange: () => void, onError: (error: unknown) => void): () => Promise<void>;
  /** Where other assistants keep their chats on this machine. Only those folders that exist. */
  usualFolders(): UsualFolder[];
}
