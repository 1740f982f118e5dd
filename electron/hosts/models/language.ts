/** Shorter text does not show its language. */
const MIN_BYTES = 60;
const MAX_CHARS = 500;
/** franc scores the likeliest language 1. English prose, even beside code, seldom scores less than this as English. */
const ENGLISH_SCORE = 0.85;
const FOREIGN_SHARE = 0.2;

/** False when the system's language is another, or a fifth of the user's messages are in one. */
export async function usesOnlyEnglish(locale: string, messages: readonly string[]): Promise<boolean> {
  // `und` is what a system with no language set reports.
  if (!/^(en|und)\b/.test(locale)) return false;
  const telling = messages.filter((text) => Buffer.byteLength(text) >= MIN_BYTES);
  if (telling.length === 0) return true;
  const { francAll } = await import('franc-min');
  const foreign = telling.filter((text) => {
    const scores = new Map(francAll(text.slice(0, MAX_CHARS)));
    return !scores.has('und') && (scores.get('eng') ?? 0) < ENGLISH_SCORE;
  });
  return foreign.length < telling.length * FOREIGN_SHARE;
}
