import { existsSync, readFileSync, realpathSync, rmSync, statfsSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { type Backup, BACKUP_REASONS } from '#shared/api/upkeep.ts';
import { ReverieError } from '#shared/errors.ts';
import type { DataFolder, ScratchEntry } from '../../engine/ports/data-folder.ts';
import type { Log } from '../../engine/ports/host.ts';
import { isAlive } from '../system/index.ts';
import { writing } from './errors.ts';
import * as files from './files.ts';
import { readInbox } from './inbox.ts';
import { openLog } from './log.ts';
import { closeToOthers, isExposed, makeFolder, prepareFolders } from './privacy.ts';

export interface DataPaths {
  home: string;
  storeFile: string;
  logsFolder: string;
  backupsFolder: string;
  scratchFolder: string;
}

/** Such as `2026-05-15T09-00-00.000Z-daily.db`: a colon is not allowed on Windows. */
const BACKUP_NAME = /^(\d{4}-\d\d-\d\dT\d\d)-(\d\d)-(\d\d\.\d{3}Z)-([a-z-]+)\.db$/;

function backupsIn(folder: string): Backup[] {
  return files
    .namesIn(folder)
    .flatMap((name) => {
      const [, hour, minute, second, label] = BACKUP_NAME.exec(name) ?? [];
      const reason = BACKUP_REASONS.find((known) => known === label);
      const file = join(folder, name);
      return reason
        ? { file, reason, at: Date.parse([hour, minute, second].join(':')), bytes: files.sizeOf(file) ?? 0 }
        : [];
    })
    .sort((a, b) => b.at - a.at);
}

function scratchFilesIn(folder: string): ScratchEntry[] {
  // A file manager leaves files of its own among the folders.
  const owners = files.namesIn(folder).filter((owner) => /^[\w-]+$/.test(owner));
  return owners.flatMap((threadId) =>
    files.namesIn(join(folder, threadId)).map((name) => {
      const file = join(folder, threadId, name);
      return { threadId, file, read: () => `${name}\n${readFileSync(file, 'utf8')}` };
    }),
  );
}

function realPath(file: string): string {
  if (existsSync(file)) return realpathSync.native(file);
  return existsSync(dirname(file)) ? join(realpathSync.native(dirname(file)), basename(file)) : file;
}

export function openDataFolder(paths: DataPaths): DataFolder & { log: Log } {
  const { home, storeFile, backupsFolder, scratchFolder } = paths;
  const uploadsFolder = join(dirname(scratchFolder), 'uploads');
  const ownPaths = [home, ...files.SQLITE_SUFFIXES.map((suffix) => storeFile + suffix), backupsFolder];
  prepareFolders(home, storeFile);
  return {
    storeFile,
    log: openLog(paths.logsFolder),
    backups: () => backupsIn(backupsFolder),
    backupFile(reason, at) {
      makeFolder(backupsFolder);
      return join(backupsFolder, `${new Date(at).toISOString().replaceAll(':', '-')}-${reason}.db`);
    },
    draft(destination) {
      if (destination === undefined) makeFolder(backupsFolder);
      else if (!isAbsolute(destination)) throw new ReverieError('invalid-input', `${destination} is not a full path.`);
      const folder = destination === undefined ? backupsFolder : dirname(destination);
      return writing(destination ?? folder, () => files.createDraft(folder));
    },
    removeDrafts(which) {
      for (const name of files.namesIn(backupsFolder)) {
        const pid = files.writerOfDraft(name);
        if (pid !== undefined && (which === 'all' || !isAlive(pid))) files.remove(join(backupsFolder, name));
      }
    },
    publish: files.publish,
    move: files.move,
    remove: files.remove,
    sizeOf: files.sizeOf,
    isStore: (file) => files.SQLITE_SUFFIXES.some((suffix) => realPath(file) === realPath(storeFile) + suffix),
    isDatabase: files.isDatabase,
    writeLines: files.writeLines,
    readLines: files.readLines,
    scratchFiles: () => scratchFilesIn(scratchFolder),
    removeUploads(except) {
      for (const upload of files.namesIn(uploadsFolder).map((name) => join(uploadsFolder, name)))
        if (!except.some((file) => dirname(file) === upload)) rmSync(upload, { recursive: true, force: true });
    },
    waitingTranscripts: () => readInbox(scratchFolder),
    freeBytes() {
      const { bavail, bsize } = statfsSync(dirname(storeFile));
      return bavail * bsize;
    },
    exposed: () => ownPaths.filter(isExposed),
    makePrivate: () => ownPaths.forEach(closeToOthers),
  };
}
