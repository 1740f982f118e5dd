import { MAX_RECORD_CHARACTERS } from './json-splitter.ts';

export interface LineGroup<Opening> {
  place: string;
  /** Undefined for what comes before the first opening. */
  opening: Opening | undefined;
  lines: string[];
}

/** Streams a text as passages, each from a line that `open` accepts up to the next. That line is not among `lines`. */
export async function* passagesIn<Opening>(
  text: AsyncIterable<string>,
  open: (line: string, before: string[]) => Opening | undefined,
): AsyncGenerator<LineGroup<Opening>> {
  let passage: LineGroup<Opening> = { place: 'line 1', opening: undefined, lines: [] };
  let [count, size] = [0, 0];
  const isWorthYielding = (): boolean => passage.opening !== undefined || passage.lines.some((line) => line.trim());
  for await (const lines of linesIn(text)) {
    for (const line of lines) {
      count++;
      const opening = open(line, passage.lines);
      if (opening === undefined) {
        // Past this it is too long to be stored, and is skipped as that.
        if (size < MAX_RECORD_CHARACTERS) passage.lines.push(line);
        size += line.length + 1;
        continue;
      }
      if (isWorthYielding()) yield passage;
      [passage, size] = [{ place: `line ${count}`, opening, lines: [] }, 0];
    }
  }
  if (isWorthYielding()) yield passage;
}

async function* linesIn(text: AsyncIterable<string>): AsyncGenerator<string[]> {
  let [held, afterReturn] = ['', false];
  for await (const chunk of text) {
    const [first = '', ...others] = (afterReturn ? chunk.replace(/^\n/, '') : chunk).split(/\r\n?|\n/);
    const lines = [held.length < MAX_RECORD_CHARACTERS ? held + first : held, ...others];
    held = lines.pop() ?? '';
    afterReturn = chunk.endsWith('\r');
    yield lines;
  }
  yield [held];
}
