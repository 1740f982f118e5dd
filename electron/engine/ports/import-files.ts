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
  /** Its text, decoded, from the start on every call. `onBytes` is told how many of `bytes` have been read. */
  text(onBytes?: (read: number) => void): AsyncIterable<string>;
}

export interface ImportListing {
  files: ImportFile[];
  /** What was found in a folder or an archive and will not be opened. */
  passedOver: { name: string; reason: string }[];
  close(): Promise<void>;
}

export interface ImportFiles {
  /** Lists what the paths hold, looking into folders and archives. Refuses a missing path and an archive past the limits. */
  open(paths: string[], signal?: AbortSignal): Promise<ImportListing>;
}
