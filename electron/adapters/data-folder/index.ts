import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import type { DataFolder } from '../../engine/ports/data-folder.ts';
import type { Log } from '../../engine/ports/host.ts';

export interface DataPaths {
  home: string;
  storeFile: string;
  logsFolder: string;
  backupsFolder: string;
  scratchFolder: string;
}

export function openDataFolder(paths: DataPaths): DataFolder & { log: Log } {
  for (const folder of [paths.home, dirname(paths.storeFile)]) mkdirSync(folder, { recursive: true, mode: 0o700 });
  return { storeFile: paths.storeFile, log: () => undefined };
}
