/** A sentence or line of up to 2,000 characters; failing that, whole words; failing that, just characters. */
const PIECE = /.{1,2000}?(?:[.!?](?=\s)|[。！？\n]|$)|.{1,2000}(?=\s)|.{1,2000}/gsu;
const SHORT_TEXT = 2000;
const OVERLAP_SHARE = 0.2;

/**
 * Splits text into runs of at most `limit` tokens, between sentences where it can. A short sentence at the
 * end of one chunk also opens the next, for context. Lazy, so that a huge text does not hold the thread.
 */
export function* chunksOf<Token>(text: string, tokenise: (text: string) => Token[], limit: number): Generator<Token[]> {
  if (text.trim() === '') return;
  const whole = text.length <= SHORT_TEXT ? tokenise(text) : undefined;
  if (whole && whole.length <= limit) {
    if (whole.length > 0) yield whole;
    return;
  }
  let chunk: Token[] = [];
  let previous: Token[] = [];
  for (const piece of piecesOf(text, tokenise, limit)) {
    if (chunk.length + piece.length > limit) {
      yield chunk;
      const overlaps = previous.length <= Math.min(limit * OVERLAP_SHARE, limit - piece.length);
      chunk = overlaps ? [...previous] : [];
    }
    chunk.push(...piece);
    previous = piece;
  }
  if (chunk.length > 0) yield chunk;
}

function* piecesOf<Token>(text: string, tokenise: (text: string) => Token[], limit: number): Generator<Token[]> {
  for (const [sentence] of text.matchAll(PIECE)) {
    const tokens = tokenise(sentence);
    const size = Math.ceil(tokens.length / Math.ceil(tokens.length / limit));
    for (let from = 0; from < tokens.length; from += size) yield tokens.slice(from, from + size);
  }
}
