import { posix } from 'node:path';
import { hasCode } from '#shared/errors.ts';
import type { ImportFile } from '../../ports/import-files.ts';
import { readRecords } from './json-records.ts';

const HEAD_CHARACTERS = 64 * 1024;

/** All the files of an import, for a reader whose file is explained by others. */
export interface Neighbours {
  files: ImportFile[];
  has(path: string): boolean;
  inFolder(folder: string): ImportFile[];
  /** How the file begins, or nothing if it is absent or cannot be read. */
  headAt(path: string): Promise<string>;
  /** The JSON records of the file, or none if it is absent or cannot be read. */
  recordsAt(path: string): Promise<unknown[]>;
}

export function neighboursOf(files: ImportFile[], signal?: AbortSignal): Neighbours {
  const byPath = new Map(files.map((file) => [file.path, file]));
  const byFolder = Map.groupBy(files, ({ path }) => posix.dirname(path));

  async function attempt<Result>(path: string, read: (file: ImportFile) => Promise<Result>): Promise<Result | null> {
    signal?.throwIfAborted();
    const file = byPath.get(path);
    try {
      return file ? await read(file) : null;
    } catch (error) {
      // The failure is reported when that file's own turn comes.
      if (hasCode(error, 'unreadable-file')) return null;
      throw error;
    }
  }

  const valuesIn = async (file: ImportFile): Promise<unknown[]> =>
    Array.fromAsync(readRecords(await headOf(file), file.text()), ({ value }) => value);
  return {
    files,
    has: (path) => byPath.has(path),
    inFolder: (folder) => byFolder.get(folder) ?? [],
    headAt: async (path) => (await attempt(path, headOf)) ?? '',
    recordsAt: async (path) => (await attempt(path, valuesIn)) ?? [],
  };
}

/** Works something out once for each folder of an import. */
export function oncePerFolder<Value>(
  work: (neighbours: Neighbours, folder: string) => Value,
): (neighbours: Neighbours, folder: string) => Value {
  const imports = new WeakMap<Neighbours, Map<string, { value: Value }>>();
  return (neighbours, folder) => {
    const folders = imports.get(neighbours) ?? new Map<string, { value: Value }>();
    const done = folders.get(folder) ?? { value: work(neighbours, folder) };
    imports.set(neighbours, folders.set(folder, done));
    return done.value;
  };
}

export async function headOf(file: ImportFile): Promise<string> {
  let head = '';
  for await (const chunk of file.text()) if ((head += chunk).length >= HEAD_CHARACTERS) break;
  return head;
}

/** A file's name without its extensions. */
export function stemOf(path: string): string {
  return posix.basename(path).replace(/(\.(jsonl?|ndjson|md|markdown|txt|html|pdf|docx))?(\.(zst|gz))?$/i, '');
}
