import Sqlite, { type Database } from 'better-sqlite3';
import type { Written } from '#shared/api/upkeep.ts';
import { ReverieError } from '#shared/errors.ts';
import type { Context } from '../kernel/index.ts';
import type { DataFolder } from '../ports/data-folder.ts';
import { copyStore, explainStoreError } from '../store/index.ts';
import { exportLines } from './export-format.ts';
import { contentsOf } from './tables.ts';

interface Destination {
  file: string;
  overwrite: boolean;
}

/** The draft goes when the work ends, unless it has been published. */
export async function withDraft<Result>(
  dataFolder: DataFolder,
  destination: string | undefined,
  work: (draft: string) => Promise<Result>,
): Promise<Result> {
  const draft = dataFolder.draft(destination);
  try {
    return await work(draft);
  } catch (error) {
    throw explainStoreError(error, destination ?? dataFolder.storeFile);
  } finally {
    dataFolder.remove(draft);
  }
}

export async function reading<Result>(file: string, read: (db: Database) => Result | Promise<Result>): Promise<Result> {
  const db = new Sqlite(file, { readonly: true, fileMustExist: true });
  try {
    return await read(db);
  } finally {
    db.close();
  }
}

function requireFree({ dataFolder }: Context, { file, overwrite }: Destination): void {
  if (dataFolder.isStore(file))
    throw new ReverieError('invalid-input', `${file} is the store itself. Name another file.`);
  if (!overwrite && dataFolder.sizeOf(file) !== null)
    throw new ReverieError('conflict', `${file} is there already. Name another file, or overwrite it.`);
}

function publish({ dataFolder }: Context, draft: string, file: string): Pick<Written, 'file' | 'bytes'> {
  dataFolder.publish(draft, file);
  return { file, bytes: dataFolder.sizeOf(file) ?? 0 };
}

export function writeBackup(ctx: Context, destination: Destination, signal: AbortSignal): Promise<Written> {
  requireFree(ctx, destination);
  return withDraft(ctx.dataFolder, destination.file, async (draft) => {
    await copyStore(ctx.store.db, draft, signal);
    return { ...(await reading(draft, contentsOf)), ...publish(ctx, draft, destination.file) };
  });
}

/** From a copy, so that it is of one moment however long it takes. */
export function writeExport(ctx: Context, destination: Destination, signal: AbortSignal): Promise<Written> {
  requireFree(ctx, destination);
  return withDraft(ctx.dataFolder, destination.file, (draft) =>
    withDraft(ctx.dataFolder, undefined, async (copy) => {
      await copyStore(ctx.store.db, copy, signal);
      return reading(copy, async (db) => {
        await ctx.dataFolder.writeLines(draft, exportLines(db), signal);
        return { ...contentsOf(db), ...publish(ctx, draft, destination.file) };
      });
    }),
  );
}
