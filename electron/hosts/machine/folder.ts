import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';

const NETWORK_TYPES =
  /^(nfs4?|cifs|smb3|smbfs|afpfs|webdav|davfs|9p|afs|ceph|lustre|fuse\.(sshfs|rclone|glusterfs|gvfsd-fuse))$/;
const SYNCED_NAMES =
  /^((Dropbox|OneDrive)( [-(].*)?|Google ?Drive|My Drive|iCloud ?Drive|Mobile Documents|CloudStorage|Nextcloud|ownCloud)$/i;
/** What Syncthing and Dropbox keep at the top of a folder that they sync, whatever its name. */
const SYNC_MARKS = ['.stfolder', '.dropbox.cache'];

/** The type of the file system that holds a folder, by Linux's /proc/mounts or by what macOS's `mount` prints. */
export function fileSystemOf(folder: string, mountTable: string): string | undefined {
  const mounts = mountTable.split('\n').flatMap((line) => {
    const [, point, type] = /^.+? on (\/.*) \(([^,)]+)/.exec(line) ?? /^\S+ (\S+) (\S+)/.exec(line) ?? [];
    return point === undefined ? [] : [{ point: point.replaceAll('\\040', ' ').replace(/\/?$/, '/'), type }];
  });
  return mounts
    .filter(({ point }) => `${folder}/`.startsWith(point))
    .sort((a, b) => a.point.length - b.point.length)
    .at(-1)?.type;
}

function isOnNetwork(folder: string): boolean {
  // The real path of a mapped drive is that of its share.
  if (process.platform === 'win32') return folder.startsWith('\\\\');
  const table = existsSync('/proc/mounts')
    ? readFileSync('/proc/mounts', 'utf8')
    : String(spawnSync('/sbin/mount').stdout);
  return NETWORK_TYPES.test(fileSystemOf(folder, table) ?? '');
}

function upFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...upFrom(dirname(folder))];
}

function isSynced(folder: string): boolean {
  return (
    folder.split(/[\\/]/).some((name) => SYNCED_NAMES.test(name)) ||
    upFrom(folder).some((above) => SYNC_MARKS.some((mark) => existsSync(join(above, mark))))
  );
}

/** SQLite's log works only among programs on one machine, and a sync tool copies it apart from the store. */
export function folderWarning(storeFile: string): string | null {
  const folder = realpathSync.native(upFrom(storeFile).find((path) => existsSync(path)) ?? storeFile);
  const kind = isOnNetwork(folder) ? 'on a network drive' : isSynced(folder) ? 'in a folder that is synced' : null;
  return (
    kind &&
    `The store is ${kind}, where it can be corrupted. Close Reverie, move the data folder to this machine's own disk, and name it in REVERIE_HOME. Sync only what "reverie backup" writes.`
  );
}
