import { randomUUID } from 'node:crypto';
import {
  closeSync,
  createReadStream,
  createWriteStream,
  existsSync,
  fsyncSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { ReverieError } from '#shared/errors.ts';
import { systemCode } from '../system/index.ts';
import { explainWriteError, writing } from './errors.ts';

export const PRIVATE = { folder: 0o700, file: 0o600 } as const;
/** A database is its file and these beside it. */
export const SQLITE_SUFFIXES = ['', '-wal', '-shm', '-journal'];

const HEADERS = [
  ['database', 'SQLite format 3\0'],
  ['packed', '\x1f\x8b'],
  ['archive', 'PK\x03\x04'],
] as const;
const HEADER_BYTES = 16;
const PIECE = { bytes: 4 * 1024 * 1024, overlap: 128 * 1024 } as const;
const JSON_ESCAPE = /\\u([\da-f]{4})|\\[nrt]/gi;
const DRAFT_NAME = /^\.reverie-draft-(\d+)-/;

export function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}

export function createPrivate(file: string): void {
  closeSync(openSync(file, 'wx', PRIVATE.file));
}

export function createDraft(folder: string): string {
  const file = join(folder, `.reverie-draft-${process.pid}-${randomUUID()}`);
  createPrivate(file);
  return file;
}

/** The process that is writing it, or undefined if it is no draft. */
export function writerOfDraft(name: string): number | undefined {
  const pid = DRAFT_NAME.exec(name)?.[1];
  return pid === undefined ? undefined : Number(pid);
}

function withFile<Result>(file: string, flags: string, use: (descriptor: number) => Result): Result {
  const descriptor = openSync(file, flags);
  try {
    return use(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export function publish(draft: string, destination: string): void {
  writing(destination, () => {
    withFile(draft, 'r+', fsyncSync);
    renameSync(draft, destination);
  });
}

export function move(file: string, destination: string): void {
  for (const suffix of SQLITE_SUFFIXES)
    if (existsSync(file + suffix)) writing(destination, () => renameSync(file + suffix, destination + suffix));
}

export function remove(file: string): void {
  for (const suffix of SQLITE_SUFFIXES) writing(file, () => rmSync(file + suffix, { force: true }));
}

export function sizeOf(file: string): number | null {
  return existsSync(file) ? statSync(file).size : null;
}

export function writtenAt(file: string): number | null {
  return statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? null;
}

/** Never for the open store: closing a file gives up every lock that the process has on it. */
export function kindOf(file: string): (typeof HEADERS)[number][0] | 'other' {
  const start = Buffer.alloc(HEADER_BYTES);
  try {
    withFile(file, 'r', (descriptor) => readSync(descriptor, start));
  } catch (cause) {
    if (systemCode(cause) === 'ENOENT') throw new ReverieError('not-found', `There is no file ${file}.`, { cause });
    throw new ReverieError('unreadable-file', `${file} cannot be read. Name a backup or an export.`, { cause });
  }
  return HEADERS.find(([, header]) => start.toString('latin1').startsWith(header))?.[0] ?? 'other';
}

/** Without its NULs, Latin text in UTF-16 reads as it does in UTF-8. */
export function* textsIn(file: string): Iterable<string> {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return;
  const piece = Buffer.alloc(PIECE.bytes);
  for (let position = 0, read = PIECE.bytes; read === PIECE.bytes; position += PIECE.bytes - PIECE.overlap) {
    read = withFile(file, 'r', (descriptor) => readSync(descriptor, piece, { position }));
    const text = piece.toString('utf8', 0, read).replaceAll('\0', '');
    yield text;
    if (text.includes('\\'))
      yield text.replace(JSON_ESCAPE, (_, code?: string) => (code ? String.fromCharCode(parseInt(code, 16)) : ' '));
  }
}

export async function writeLines(file: string, lines: Iterable<string>): Promise<void> {
  try {
    const ended = Readable.from(Iterator.from(lines).map((line) => `${line}\n`));
    await pipeline(ended, createWriteStream(file, { mode: PRIVATE.file }));
  } catch (error) {
    throw explainWriteError(error, file);
  }
}

export async function* readLines(file: string): AsyncIterable<string> {
  const input = createReadStream(file);
  try {
    yield* createInterface({ input, crlfDelay: Infinity });
  } finally {
    input.destroy();
  }
}
