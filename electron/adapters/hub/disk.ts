import { ReverieError } from '#shared/errors.ts';
import { systemCode } from '../system/index.ts';

const FULL = new Set(['ENOSPC', 'EDQUOT', 'SQLITE_FULL']);
const UNWRITABLE = new Set(['EACCES', 'EPERM', 'EROFS', 'ENOTDIR', 'EEXIST', 'SQLITE_CANTOPEN', 'SQLITE_READONLY']);

/** The plain message for a write that the disk refused; undefined for any other error. */
export function diskFailure(cause: unknown, path: string): ReverieError | undefined {
  const code = systemCode(cause) ?? '';
  const wayOut = 'or set REVERIE_MODELS to another folder.';
  if (FULL.has(code)) {
    return new ReverieError('disk-full', `There is no room for ${path}. Free some space, ${wayOut}`, { cause });
  }
  if (UNWRITABLE.has(code)) {
    return new ReverieError('read-only', `${path} cannot be written. Check its permissions, ${wayOut}`, { cause });
  }
  return undefined;
}
