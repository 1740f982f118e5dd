import Sqlite from 'better-sqlite3';
import { ReverieError } from '#shared/errors.ts';

export function notAStore(file: string): ReverieError {
  return new ReverieError(
    'not-a-store',
    `${file} is not a Reverie store, and was left as it is. Name another with REVERIE_MEMORY_DB or, if it once was one, run "reverie doctor".`,
  );
}

export function tooNew(file: string, format: number, newest: number): ReverieError {
  return new ReverieError(
    'store-too-new',
    `${file} is format ${format}; this version reads up to ${newest}. Update Reverie.`,
  );
}

/** Turns the SQLite errors that a person can act on into plain words. Any other comes back as it is. */
export function explainStoreError(error: unknown, file: string): unknown {
  if (!(error instanceof Sqlite.SqliteError)) return error;
  const options = { cause: error };
  switch (error.code.split('_')[1]) {
    case 'NOTADB':
      return notAStore(file);
    case 'CORRUPT':
      return new ReverieError(
        'store-damaged',
        `${file} is damaged, and was left as it is. Run "reverie doctor".`,
        options,
      );
    case 'FULL':
      return new ReverieError(
        'disk-full',
        `The disk that holds ${file} is full. Free some space and try again.`,
        options,
      );
    case 'IOERR':
      return new ReverieError(
        'disk-full',
        `${file} could not be read or written: its disk may be full, or failing. Free some space, then run "reverie doctor".`,
        options,
      );
    case 'READONLY':
    case 'CANTOPEN':
      return new ReverieError(
        'read-only',
        `${file} cannot be written. Check its folder's permissions, or set REVERIE_HOME.`,
        options,
      );
    case 'BUSY':
      return new ReverieError('store-busy', `Another program is holding ${file}. Try again in a moment.`, options);
    default:
      return error;
  }
}
