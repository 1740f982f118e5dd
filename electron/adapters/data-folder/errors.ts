import { ReverieError } from '#shared/errors.ts';
import { systemCode } from '../system/index.ts';

/** Turns the failures of a write that a person can act on into plain words. Any other comes back as it is. */
export function explainWriteError(error: unknown, path: string): unknown {
  const options = { cause: error };
  switch (systemCode(error)) {
    case 'ENOSPC':
    case 'EDQUOT':
    case 'EFBIG':
      return new ReverieError('disk-full', `There is no room for ${path}. Free some space and try again.`, options);
    case 'EACCES':
    case 'EPERM':
    case 'EROFS':
      return new ReverieError(
        'read-only',
        `${path} cannot be written. Check its permissions, or use another folder.`,
        options,
      );
    case 'ENOENT':
      return new ReverieError('not-found', `The folder for ${path} does not exist. Make it, or name another.`, options);
    case 'EEXIST':
    case 'EISDIR':
    case 'ENOTDIR':
    case 'ENAMETOOLONG':
      return new ReverieError(
        'conflict',
        `${path} cannot be made: something is in its way, or its name is too long.`,
        options,
      );
    default:
      return error;
  }
}

export function writing<Result>(path: string, write: () => Result): Result {
  try {
    return write();
  } catch (error) {
    throw explainWriteError(error, path);
  }
}
