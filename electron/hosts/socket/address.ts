import { createHash } from 'node:crypto';
import { lstatSync, mkdirSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';

export const USES_PIPES = process.platform === 'win32';

/**
 * Where the host of an existing store listens. It is not beside the store, since a socket's path may have only about
 * a hundred bytes, and it does not follow `TMPDIR`, which an MCP client does not pass on.
 */
export function socketAddress(storeFile: string): string {
  const name = createHash('sha256').update(realpathSync.native(storeFile)).digest('hex').slice(0, 32);
  return USES_PIPES ? `\\\\.\\pipe\\reverie-${name}` : `/tmp/reverie-${process.getuid?.() ?? 0}/${name}.sock`;
}

/** Whether only this user can reach the address. Anyone could have made a folder of that name first. */
export function isPrivate(address: string): boolean {
  // Windows lets only the user who made a pipe, and administrators, write to it.
  if (USES_PIPES) return true;
  const folder = lstatSync(dirname(address), { throwIfNoEntry: false });
  return folder?.isDirectory() === true && folder.uid === process.getuid?.() && (folder.mode & 0o077) === 0;
}

export function makeSocketFolder(address: string): void {
  if (!USES_PIPES) mkdirSync(dirname(address), { recursive: true, mode: 0o700 });
}
