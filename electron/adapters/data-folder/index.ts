import {
  existsSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statfsSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, isAbsolute, join, sep } from 'node:path';
import { ReverieError } from '#shared/errors.ts';
import type { DataFolder, ScratchEntry } from '../../engine/ports/data-folder.ts';
import type { Log } from '../../engine/ports/machine.ts';
import { isAlive } from '../system/index.ts';
import { backupsIn } from './backups.ts';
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

const IN_USE = 'A store has been in use here. By this file, Reverie can tell a store that has gone from a new one.\n';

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
  const inUseFile = join(dirname(scratchFolder), 'store-in-use');
  const idleUploads = (except: readonly string[]): string[] =>
    files
      .namesIn(uploadsFolder)
      .map((name) => join(uploadsFolder, name))
      .filter((upload) => !except.some((file) => (file + sep).startsWith(upload + sep)));
  const ownPaths = [home, ...files.SQLITE_SUFFIXES.map((suffix) => storeFile + suffix), backupsFolder];
  prepareFolders(home, storeFile);
  return {
    storeFile,
    log: openLog(paths.logsFolder),
    ...backupsIn(backupsFolder),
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
    writtenAt: files.writtenAt,
    kindOf: files.kindOf,
    writeLines: files.writeLines,
    readLines: files.readLines,
    scratchFiles: () => scratchFilesIn(scratchFolder),
    textsIn: files.textsIn,
    uploads: (except) =>
      idleUploads(except)
        .filter((upload) => statSync(upload).isDirectory())
        .flatMap((upload) => readdirSync(upload, { recursive: true, withFileTypes: true }))
        .flatMap((entry) => (entry.isFile() ? join(entry.parentPath, entry.name) : [])),
    removeUploads: (except) =>
      idleUploads(except).forEach((upload) => rmSync(upload, { recursive: true, force: true })),
    wasInUse: () => existsSync(inUseFile),
    noteInUse() {
      makeFolder(dirname(inUseFile));
      writing(inUseFile, () => writeFileSync(inUseFile, IN_USE, { mode: files.PRIVATE.file }));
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
