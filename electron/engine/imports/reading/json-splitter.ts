/** The longest single record: a conversation, a line, a note. */
export const MAX_RECORD_CHARACTERS = 64 * 1024 ** 2;

/** The text of one JSON value, not yet checked. */
export interface Piece {
  /** Null when it was longer than the limit. */
  text: string | null;
  /** Which top-level value it is, or is an item of, from 0. */
  document: number;
  isItem: boolean;
}

export interface Splitter {
  push(chunk: string): Piece[];
  /** What was left open at the end of the text. */
  end(): Piece[];
}

const [QUOTE, BACKSLASH, COMMA, SPACE] = [0x22, 0x5c, 0x2c, 0x20];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];

/**
 * Cuts JSON text into top-level values, and a top-level array into its items. It only finds the boundaries and leaves
 * the rest to `JSON.parse`: a streaming parser is several times slower, and gives up on a file at its first bad record.
 */
export function createSplitter(): Splitter {
  let document = 0;
  let inList = false;
  let inPiece = false;
  let inString = false;
  let escaped = false;
  let depth = 0;
  let held: string | null = '';

  function hold(text: string): void {
    held = held === null || held.length + text.length > MAX_RECORD_CHARACTERS ? null : held + text;
  }

  function finish(tail: string): Piece {
    hold(tail);
    const piece = { text: held, document: inList ? document : document++, isItem: inList };
    [held, inPiece, depth] = ['', false, 0];
    return piece;
  }

  /** The position of the quote that closes the current string, or the end of the chunk. */
  function skipString(chunk: string, from: number): number {
    let start = escaped ? from + 1 : from;
    for (;;) {
      const quote = chunk.indexOf('"', start);
      const stop = quote < 0 ? chunk.length : quote;
      let run = 0;
      while (stop - run > start && chunk.charCodeAt(stop - run - 1) === BACKSLASH) run++;
      const odd = run % 2 === 1;
      escaped = quote < 0 && odd;
      inString = quote < 0 || odd;
      if (quote < 0 || !odd) return stop;
      start = quote + 1;
    }
  }

  function push(chunk: string): Piece[] {
    const pieces: Piece[] = [];
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      if (inString) {
        at = skipString(chunk, at);
        continue;
      }
      const code = chunk.charCodeAt(at);
      if (code <= SPACE) continue;
      if (depth === 0 && (code === COMMA || code === CLOSE_LIST)) {
        if (inPiece) pieces.push(finish(chunk.slice(start, at)));
        if (code === CLOSE_LIST && inList) [inList, document] = [false, document + 1];
      } else if (code === OPEN_LIST && !inList && !inPiece) {
        inList = true;
      } else {
        if (!inPiece) [inPiece, start] = [true, at];
        if (code === QUOTE) inString = true;
        else if (code === OPEN_OBJECT || code === OPEN_LIST) depth++;
        else if ((code === CLOSE_OBJECT || code === CLOSE_LIST) && --depth <= 0) {
          pieces.push(finish(chunk.slice(start, at + 1)));
        }
      }
    }
    if (inPiece) hold(chunk.slice(start));
    return pieces;
  }

  return { push, end: () => (inPiece || inList ? [finish('')] : []) };
}
