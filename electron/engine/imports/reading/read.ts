import type { ImportFormat, ReadOptions } from '#shared/api/imports.ts';
import type { ImportFile, TextWatcher } from '../../ports/import-files.ts';
import { FORMATS } from '../formats/all.ts';
import { whyLeftOut } from '../formats/companions.ts';
import { type Contents, type Format, isObject, Refusal, type Source } from './format.ts';
import { type Found, type Skip, skip } from './found.ts';
import { readRecords } from './json-records.ts';
import { headOf, type Neighbours, neighboursOf, stemOf } from './neighbours.ts';

/** A transcript can open with many lines of bookkeeping. */
const RECORDS_SAMPLED = 200;
const LOOKS_LIKE_JSON = /^\s*(\[\s*)*\{\s*"|^\s*\[\s*([\]"{]|\d+\s*[,\]]|null)/;

export interface Reading {
  /** Null for a file that only comes along with others. */
  format: ImportFormat | null;
  /** How its text begins. */
  head: string;
  found: AsyncIterable<Found> | Found[];
}

interface Setting {
  options?: ReadOptions;
  neighbours?: Neighbours;
  watcher?: TextWatcher;
}

/** Finds a file's format from its content, and starts to read it. Throws a `Refusal` if it has none. */
export async function readFile(
  file: ImportFile,
  { options = {}, neighbours = neighboursOf([file]), watcher }: Setting = {},
): Promise<Reading> {
  const head = await headOf(file);
  const problems: Skip[] = [];
  const contents = (isReported: boolean): Contents => ({
    text: () => file.text(isReported ? watcher : undefined),
    async *records() {
      for await (const record of readRecords(head, file.text(isReported ? watcher : undefined))) {
        if (record.problem === undefined) yield record;
        else if (isReported) problems.push(skip(record.place, record.problem));
      }
    },
  });
  const source: Source = {
    ...file,
    ...contents(true),
    ahead: contents(false),
    stem: stemOf(file.path),
    head,
    options,
    neighbours,
  };
  const reason = await whyLeftOut(source);
  if (reason !== undefined) return { format: null, head: '', found: [skip('', reason)] };
  const format = await formatOf(source);
  return { format: format.name, head: format.isBinary ? '' : head, found: interleaved(format.read(source), problems) };
}

async function* interleaved(found: AsyncIterable<Found>, problems: Skip[]): AsyncGenerator<Found> {
  for await (const item of found) {
    if (problems.length > 0) yield* problems.splice(0);
    yield item;
  }
  yield* problems;
}

async function formatOf(source: Source): Promise<Format> {
  const { name, head } = source;

  const isJson = LOOKS_LIKE_JSON.test(head.slice(0, 1000));
  const prose = FORMATS.find((format) => format.recognises(undefined, source));
  // A note in a folder may have been emptied, which retires what it said.
  if (head.trim() === '' && (source.chosen || !prose)) throw refusal(name, 'it is empty');
  // Any file can be called .txt, JSON Lines under a stray first line among them.
  if (prose && !isJson && !(prose.name === 'text' && /^.*\s+\{"/.test(head.trimStart()))) return prose;

  let first: unknown;
  let problem: string | undefined;
  let sampled = 0;
  for await (const record of readRecords(head, source.ahead.text())) {
    const { value } = record;
    if (isObject(value) && value.reverie === 'export') throw ownExport(name);
    const format = value === undefined ? undefined : FORMATS.find((each) => each.recognises(value, source));
    if (format) return format;
    first ??= value;
    problem ??= record.problem && `it has ${record.problem} (${record.place})`;
    if (++sampled === RECORDS_SAMPLED) break;
  }
  if (prose && problem !== undefined) return prose;
  if (isObject(first) && Array.isArray(first.data_files)) {
    throw new Refusal(
      `${name} is the manifest of a Claude.ai export and holds no chats. Download the zips that it lists, and import those.`,
    );
  }
  if (/\.html$/i.test(name) && /Gemini|Bard/.test(source.path + head) && /Takeout|mdl-/.test(source.path + head)) {
    const advice = 'In Google Takeout choose My Activity, then Gemini Apps, and JSON as its format';
    throw new Refusal(`${name} is Gemini's activity as HTML. ${advice}.`, `Gemini's activity as HTML. ${advice}`);
  }
  if (/\.doc$/i.test(name)) throw new Refusal(`${name} is in Word's old format. Save it as .docx, and import that.`);
  if (/^\s*(```|\/[/*]).*\s+[[{]/.test(head)) throw refusal(name, 'it has a code fence or a comment before its JSON');
  if (!isJson) throw refusal(name, 'it is not JSON, JSON Lines, Markdown, .txt, PDF, Word or a zip of those');
  throw refusal(name, problem ?? (sampled === 0 ? 'it is an empty list' : 'it is JSON, but not of a known shape'));
}

function ownExport(name: string): Refusal {
  return new Refusal(
    `${name} is Reverie's own export, which is restored rather than imported. Run "reverie restore" on it, or restore it from Settings. That replaces all that is stored.`,
  );
}

function refusal(name: string, reason: string): Refusal {
  return new Refusal(
    `${name} is in no format that Reverie reads: ${reason}. Choose a chat export, a transcript, notes, or JSON Lines with "role" and "content".`,
  );
}
