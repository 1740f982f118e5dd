import type { WatchedImport } from '#shared/api/imports.ts';
import { toFailure } from '#shared/errors.ts';
import { dropWatchedFiles, endWatch, findImport, watchedImports } from '../data/index.ts';
import { type Context, perEngine } from '../kernel/index.ts';
import { startJob } from '../threads/index.ts';
import { getImport, importJob } from './records.ts';
import { nameOf } from './scan.ts';
import { deletedFiles } from './watched-files.ts';

// Which folders are watched, and how their files last were, is in rows. A watcher only says when to look again.

/** The way to stop each of this host's watchers, by its import. */
const watchers = perEngine(() => new Map<string, () => Promise<void>>());

export function listWatched(ctx: Context): WatchedImport[] {
  return watchedImports(ctx).map(({ id, paths, syncedAt }) => {
    const { state, failure } = getImport(ctx, id);
    const deleted = deletedFiles(ctx, id).map(({ file, name }) => ({ file, name }));
    return { id, name: nameOf(paths), paths, state, failure, syncedAt, deleted };
  });
}

export function unwatch(ctx: Context, id: string): void {
  ctx.store.transaction(() => {
    endWatch(ctx, getImport(ctx, id).id);
    dropWatchedFiles(ctx, id);
  });
}

/** For what no watcher reports, such as a change on a network drive, or a folder that has come back. */
export function lookAgain(ctx: Context): void {
  for (const { id } of watchedImports(ctx)) startJob(ctx, importJob(id));
}

async function sync(ctx: Context, id: string): Promise<void> {
  await ctx.writable();
  if (ctx.store.isOpen() && findImport(ctx, id)?.watched) startJob(ctx, importJob(id));
}

function reconcile(ctx: Context): void {
  const wanted = new Map(watchedImports(ctx).map(({ id, paths }) => [id, paths]));
  const live = watchers(ctx);
  for (const [id, stop] of live) {
    if (wanted.has(id)) continue;
    live.delete(id);
    stop().catch((error: unknown) => ctx.log('watching-trouble', { code: toFailure(error).code }));
  }
  for (const [id, paths] of wanted) {
    if (live.has(id)) continue;
    let hasTold = false;
    const tell = (error: unknown): void => {
      if (hasTold) return;
      hasTold = true;
      const body = `${toFailure(error).message} It is still looked at every quarter of an hour.`;
      ctx.emit({ type: 'notice', title: `Changes in ${nameOf(paths)} may come in late`, body });
    };
    live.set(
      id,
      ctx.importFiles.watch(paths, () => void sync(ctx, id).catch(tell), tell),
    );
  }
}

export function startWatching(ctx: Context): void {
  if (ctx.process.lifetime !== 'long') return;
  reconcile(ctx);
  ctx.subscribe((event) => {
    if (event.type === 'changed' && (event.topics?.includes('imports') ?? true) && ctx.store.isOpen()) reconcile(ctx);
  });
}

export async function stopWatching(ctx: Context): Promise<void> {
  await Promise.all([...watchers(ctx).values()].map((stop) => stop()));
}
