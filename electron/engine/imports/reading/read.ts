import { posix } from 'node:path';
import type { ImportFormat } from '#shared/api/imports.ts';
import { ReverieError } from '#shared/errors.ts';
import type { ImportFile } from '../../ports/import-files.ts';
import { FORMATS } from '../formats/all.ts';
import { isObject, type Format, type Source } from './format.ts';
import { skip, type Found, type Skip } from './found.ts';
import { readRecords } from './json-records.ts';

const HEAD_CHARACTERS = 64 * 1024;
/** A transcript can open with many lines of bookkeeping. */
const RECORDS_SAMPLED = 200;
const LOOKS_LIKE_JSON = /^\s*(\[\s*)*\{\s*"|^\s*\[\s*([\]"\d{]|null)|^\{"/;

export interface Reading {
  format: ImportFormat;
  found: AsyncIterable<Found>;
}

/** Finds a file's format from its content, and starts to read it. Throws `unknown-format`, with the reason. */
export async function readFile(file: ImportFile, onBytes?: (read: number) => void): Promise<Reading> {
  const head = await headOf(file);
  const problems: Skip[] = [];
  const source: Source = {
    path: file.path,
    stem: posix.basename(file.path).replace(/(\.(jsonl?|ndjson|md|markdown|txt))?(\.(zst|gz))?$/i, ''),
    modifiedAt: file.modifiedAt,
    head,
    text: () => file.text(onBytes),
    async *records() {
      for await (const record of readRecords(head, file.text(onBytes))) {
        if (record.problem === undefined) yield record;
        else problems.push(skip(record.place, record.problem));
      }
    },
  };
  const format = await formatOf(file, source);
  return { format: format.name, found: interleaved(format.read(source), problems) };
}

async function* interleaved(found: AsyncIterable<Found>, problems: Skip[]): AsyncGenerator<Found> {
  for await (const item of found) {
    if (problems.length > 0) yield* problems.splice(0);
    yield item;
  }
  yield* problems;
}

async function headOf(file: ImportFile): Promise<string> {
  let head = '';
  for await (const chunk of file.text()) if ((head += chunk).length >= HEAD_CHARACTERS) break;
  return head;
}

async function formatOf(file: ImportFile, source: Source): Promise<Format> {
  if (source.head.trim() === '') throw refusal(file, 'it is empty');
  const isJson = LOOKS_LIKE_JSON.test(source.head.slice(0, 1000));
  const prose = FORMATS.find((format) => format.recognises(undefined, source));
  if (prose && !isJson) return prose;

  let first: unknown;
  let problem: string | undefined;
  let sampled = 0;
  for await (const record of readRecords(source.head, file.text())) {
    const { value } = record;
    if (isObject(value) && value.reverie === 'export') throw ownExport(file);
    const format = value === undefined ? undefined : FORMATS.find((each) => each.recognises(value, source));
    if (format) return format;
    first ??= value;
    problem ??= record.problem && `it has ${record.problem} (${record.place})`;
    if (++sampled === RECORDS_SAMPLED) break;
  }
  if (prose && problem !== undefined) return prose;
  if (isObject(first) && Array.isArray(first.data_files)) {
    throw new ReverieError(
      'unknown-format',
      `${file.name} is the manifest of a Claude.ai export and holds no chats. Download the zips that it lists, and import those.`,
    );
  }
  if (!isJson) throw refusal(file, 'it is not JSON, JSON Lines, Markdown or a zip of those');
  throw refusal(file, problem ?? (sampled === 0 ? 'it is an empty list' : 'it is JSON, but not of a known shape'));
}

function ownExport({ name }: ImportFile): ReverieError {
  return new ReverieError(
    'unknown-format',
    `${name} is Reverie's own export, which is restored rather than imported. Run "reverie restore" on it, or restore it from Settings. That replaces all that is stored.`,
  );
}

function refusal(file: ImportFile, reason: string): ReverieError {
  return new ReverieError(
    'unknown-format',
    `${file.name} is in no format that Reverie reads: ${reason}. Choose a chat export, a transcript, notes, or JSON Lines with "role" and "content".`,
  );
}
