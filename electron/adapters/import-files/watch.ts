import { basename, resolve } from 'node:path';
import { isIgnored, isWorthOpening } from './selection.ts';

/** An editor saves in several steps, and a transcript is written to all the time. */
const QUIET_MS = 1000;
const LONGEST_WAIT_MS = 30_000;

export function watchFolders(
  folders: string[],
  onChange: () => void,
  onError: (error: unknown) => void,
): () => Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  let dueBy = Infinity;
  function changed(): void {
    dueBy = Math.min(dueBy, performance.now() + LONGEST_WAIT_MS);
    clearTimeout(timer);
    timer = setTimeout(
      () => {
        dueBy = Infinity;
        onChange();
      },
      Math.max(0, Math.min(QUIET_MS, dueBy - performance.now())),
    );
  }
  const watching = import('chokidar').then(({ watch }) =>
    watch(folders, {
      ignoreInitial: true,
      followSymlinks: false,
      ignorePermissionErrors: true,
      ignored: (path, facts) =>
        !folders.includes(resolve(path)) &&
        (isIgnored(basename(path)) || (facts?.isFile() === true && !isWorthOpening(basename(path)))),
    })
      .on('ready', changed)
      .on('all', changed)
      .on('error', onError),
  );
  watching.catch(onError);
  return async () => {
    await (await watching).close();
    clearTimeout(timer);
  };
}
