const BYTES_PER_TOKEN = 4;

/** By bytes rather than characters, since other scripts cost more tokens than Latin does. */
export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

/** The items at the start of a list that fit a budget. */
export function fitting<Item>(items: readonly Item[], tokens: number, show: (item: Item) => string): Item[] {
  let left = tokens;
  const firstOver = items.findIndex((item) => (left -= estimateTokens(show(item)) + 1) < 0);
  return firstOver === -1 ? [...items] : items.slice(0, firstOver);
}

/** The start of a text, on one line. */
export function preview(text: string, chars = 240): string {
  const line = text
    .slice(0, chars * 4)
    .replace(/\s+/g, ' ')
    .trim();
  return line.length <= chars && text.length <= chars * 4 ? line : `${line.slice(0, chars - 1).toWellFormed()}…`;
}

/** Fits a text to a budget by leaving out its middle, and says that it did. */
export function clipToTokens(text: string, tokens: number): string {
  const whole = estimateTokens(text);
  if (whole <= tokens) return text;
  const gap = '\n[…part left out…]\n';
  const half = Math.max(1, Math.floor((text.length * (tokens - estimateTokens(gap))) / whole / 2));
  return (text.slice(0, half) + gap + text.slice(-half)).toWellFormed();
}

/** SQLite stops at a NUL in places, and a lone surrogate is not UTF-8. */
export function storable(text: string): string {
  return text.toWellFormed().replaceAll('\0', '\uFFFD');
}
