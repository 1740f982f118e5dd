import { estimateTokens } from '../../kernel/index.ts';

/** Up to the last end of a line or a sentence or, failing that, of a word. */
const BREAKS = [/^.*(?:[\n。！？]|[.!?]\s)/s, /^.*\s/s];

export interface Portion {
  text: string;
  /** Where the next portion starts, or null after the last. */
  nextStart: number | null;
}

/** As much of a message, from `start`, as one call can read. It is cut between sentences, so that no fact is halved. */
export function portionOf(message: string, start: number, tokens: number): Portion {
  const rest = message.slice(start);
  if (estimateTokens(rest) <= tokens) return { text: rest, nextStart: null };
  let fits = rest;
  while (estimateTokens(fits) > tokens) fits = fits.slice(0, (fits.length * tokens) / estimateTokens(fits));
  const text =
    BREAKS.map((pattern) => pattern.exec(fits)?.[0] ?? '').find(({ length }) => length > fits.length / 2) ??
    fits.replace(/\p{Surrogate}$/u, '');
  return { text, nextStart: start + text.length };
}
