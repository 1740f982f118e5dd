import { parseJson } from '#shared/json.ts';
import { MAX_RECORD_CHARACTERS, createSplitter, type Piece } from './json-splitter.ts';

/** A line of JSON Lines, an item of a top-level array, or a whole document. */
export interface JsonRecord {
  /** "line 12" or "record 3". */
  place: string;
  /** Undefined when there is a problem. */
  value: unknown;
  problem?: string;
  /** Which top-level array it is an item of, if any. */
  list?: number;
}

const NOT_JSON = 'a record that is not valid JSON';
const CUT_OFF = 'a record cut off by the end of the file';
const TOO_LONG = `a record of more than ${MAX_RECORD_CHARACTERS / 1024 ** 2} MiB`;

/** The one wrapper that can be too big to hold whole. */
const CONVERSATIONS_WRAPPER = /^\s*\{\s*"conversations"\s*:\s*(?=\[\s*\{)/;
const LINES_SAMPLED = 20;

/** Streams the records of JSON or JSON Lines. `head` is the start of the same text. */
export function readRecords(head: string, text: AsyncIterable<string>): AsyncIterable<JsonRecord> {
  const wrapper = CONVERSATIONS_WRAPPER.exec(head)?.[0];
  if (wrapper) return documents(after(wrapper.length, text), { firstOnly: true });
  return isJsonLines(head) ? lines(text) : documents(text);
}

/** The first line may be the damaged one, so the next few have a say. */
function isJsonLines(head: string): boolean {
  const sample = head.trim().split(/\n+(?:\r\n)*/, LINES_SAMPLED);
  const whole = sample.map((line) => line.startsWith('{') && parseJson(line) !== undefined);
  // Inside one document there would be a comma between them.
  if (whole.some((isWhole, index) => isWhole && whole[index + 1])) return true;
  if (/^\[|[[{]\s?$/.test(sample[0] ?? '')) return false;
  return sample.length === 1 || whole.includes(true);
}

async function* documents(text: AsyncIterable<string>, { firstOnly = false } = {}): AsyncGenerator<JsonRecord> {
  const splitter = createSplitter();
  let count = 0;
  for await (const chunk of text) {
    for (const piece of splitter.push(chunk)) {
      if (firstOnly && piece.document > 0) return;
      yield toRecord(piece, `record ${++count}`, NOT_JSON);
    }
  }
  for (const piece of splitter.end()) yield toRecord(piece, `record ${count + 1}`, CUT_OFF);
}

async function* lines(text: AsyncIterable<string>): AsyncGenerator<JsonRecord> {
  let count = 0;
  let held: string | null = '';
  for await (const chunk of text) {
    for (const [index, part] of chunk.split('\n').entries()) {
      if (index > 0) {
        yield* lineRecords(held, ++count, NOT_JSON);
        held = '';
      }
      held = held === null || held.length + part.length > MAX_RECORD_CHARACTERS ? null : held + part;
    }
  }
  yield* lineRecords(held, count + 1, CUT_OFF);
}

function lineRecords(line: string | null, count: number, problem: string): JsonRecord[] {
  const place = `line ${count}`;
  if (line === null) return [{ place, value: undefined, problem: TOO_LONG }];
  if (line.trim() === '') return [];
  const value = parseJson(line.trim());
  if (value !== undefined) return [{ place, value }];
  // Racing writers leave two records on one line.
  const splitter = createSplitter();
  const parts = [...splitter.push(line), ...splitter.end()].map((piece) => parseJson(piece.text ?? ''));
  const whole = parts.filter((part) => typeof part === 'object').map((part) => ({ place, value: part }));
  return whole.length > 0 && whole.length === parts.length ? whole : [...whole, { place, value: undefined, problem }];
}

function toRecord(piece: Piece, place: string, problem: string): JsonRecord {
  if (piece.text === null) return { place, value: undefined, problem: TOO_LONG };
  const value = parseJson(piece.text);
  if (value === undefined) return { place, value, problem };
  return piece.isItem ? { place, value, list: piece.document } : { place, value };
}

async function* after(length: number, text: AsyncIterable<string>): AsyncGenerator<string> {
  let seen = 0;
  for await (const chunk of text) {
    yield chunk.slice(Math.max(0, length - seen));
    seen += chunk.length;
  }
}
