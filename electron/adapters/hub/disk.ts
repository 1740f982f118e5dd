import { ReverieError } from '#shared/errors.ts';

const FULL = new Set(['ENOSPC', 'EDQUOT', 'SQLITE_FULL']);
const UNWRITABLE = new Set(['EACCES', 'EPERM', 'EROFS', 'ENOTDIR', 'EEXIST', 'SQLITE_CANTOPEN', 'SQLITE_READONLY']);

export function systemCode(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

/** The plain message for a write that the disk refused; undefined for any other error. */
export function diskFailure(cause: unknown, path: string): ReverieError | undefined {
  const wayOut = 'or set REVERIE_MODELS to another folder.';
  if (FULL.has(systemCode(cause))) {
    return new ReverieError('disk-full', `There is no room for ${path}. Free some space, ${wayOut}`, { cause });
  }
  if (UNWRITABLE.has(systemCode(cause))) {
    return new ReverieError('read-only', `${path} cannot be written. Check its permissions, ${wayOut}`, { cause });
  }
  return undefined;
}
