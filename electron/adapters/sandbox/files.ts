import Papa from 'papaparse';
import { type Computed, type InputFile, SANDBOX_CAPS } from '../../engine/ports/sandbox.ts';
import { safeToStore } from '../../engine/secrets/index.ts';
import { decodeText } from '../system/text.ts';
import { assertPlainName } from '../workspace/names.ts';

/** A program's files, all in memory. What these throw, the program can catch. */
export interface Files {
  list(): string[];
  read(name: string): string;
  readCsv(name: string, delimiter: string): string[][];
  write(name: string, text: string): void;
  written(): Computed['written'];
}

/** Of two that fit as well, the earlier: a comma in every row may be a decimal one. */
const DELIMITERS = ['\t', ';', '|', ','];
const SAMPLE_ROWS = 50;
/** Excel's way of naming the delimiter, on a first line of its own. */
const NAMED_DELIMITER = /^"?sep=(.)"?\r?\n/i;

/** The one that gives the most rows of one width. Papa's own guess is misled by a title above the header. */
function delimiterOf(text: string): string {
  const fit = (delimiter: string): number => {
    const { data } = Papa.parse<string[]>(text, { delimiter, preview: SAMPLE_ROWS, skipEmptyLines: 'greedy' });
    const byWidth = Map.groupBy(data, (row) => row.length);
    return Math.max(0, ...Array.from(byWidth, ([width, rows]) => (width > 1 ? rows.length : 0)));
  };
  return DELIMITERS.reduce((best, next) => (fit(next) > fit(best) ? next : best));
}

function parseCsv(name: string, whole: string, given: string): string[][] {
  const [line = '', named] = NAMED_DELIMITER.exec(whole) ?? [];
  const text = whole.slice(line.length).replace(/\r\n?/g, '\n');
  const delimiter = given || (named ?? delimiterOf(text));
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, skipEmptyLines: 'greedy' });
  const [fault] = errors;
  if (fault) throw new Error(`${name} is not valid CSV at row ${(fault.row ?? 0) + 1}: ${fault.message}.`);
  return data.map((row) => row.map((cell) => cell.trim()));
}

export function openFiles(given: readonly InputFile[]): Files {
  const inputs = new Map(given.map(({ name, bytes }) => [name.normalize(), bytes]));
  const outputs = new Map<string, string>();
  const list = (): string[] => [...new Set([...inputs.keys(), ...outputs.keys()])];

  function read(asked: string): string {
    const name = asked.normalize();
    const [own, bytes] = [outputs.get(name), inputs.get(name)];
    if (own !== undefined) return own;
    if (!bytes)
      throw new Error(
        `There is no ${name} here, only ${JSON.stringify(list())}. A file in the attached folder must be named in "attached".`,
      );
    const text = decodeText(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
    if (text.includes('\0')) throw new Error(`${name} is not a text file: it holds NUL bytes.`);
    // Masked on the way in, since a program could disguise a secret on its way out.
    return safeToStore(text);
  }

  return {
    list,
    read,
    readCsv: (name, delimiter) => parseCsv(name, read(name), delimiter),
    write(asked, text) {
      const name = asked.normalize();
      assertPlainName(name);
      const texts = [...new Map(outputs).set(name, text).values()];
      const bytes = texts.reduce((sum, each) => sum + Buffer.byteLength(each), 0);
      if (texts.length > SANDBOX_CAPS.writtenFiles || bytes > SANDBOX_CAPS.writtenBytes)
        throw new Error(
          `A program may write ${SANDBOX_CAPS.writtenFiles} files, of ${SANDBOX_CAPS.writtenBytes / 2 ** 20} MB in all.`,
        );
      outputs.set(name, text);
    },
    written: () => Array.from(outputs, ([name, text]) => ({ name, text: safeToStore(text) })),
  };
}
