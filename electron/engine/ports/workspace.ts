import type { ScratchFile } from '#shared/api/threads.ts';

/** A folder that no path or link leads out of. Paths are relative to it. */
export interface Folder {
  list(path: string): Promise<string[]>;
  read(path: string): Promise<string>;
  bytes(path: string): Promise<Uint8Array>;
  /** Lines that hold the phrase, as `path:line: text`. */
  search(phrase: string, signal?: AbortSignal): Promise<string[]>;
}

export interface ScratchFolder extends Folder {
  write(path: string, content: string | Uint8Array): Promise<void>;
  files(): Promise<ScratchFile[]>;
  remove(): Promise<void>;
}

/** The only files that a thread can reach. */
export interface Workspace {
  /** The real path of a folder that can be attached; rejects if there is no such folder. */
  locate(path: string): Promise<string>;
  attached(path: string): Folder;
  scratch(threadId: string): ScratchFolder;
}
