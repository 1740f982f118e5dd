import { type Keywords, usesOf } from './keywords.ts';

const WORDS_PER_GIST = 14;
/** A word in more of the conversations than this is how they talk, not what they talk about. */
const COMMON = { share: 0.5, least: 4 } as const;

/** For each long text, the words that it repeats and most others lack. */
export function gistsOf(texts: readonly string[]): Keywords[] {
  const uses = texts.map(usesOf);
  const holders = new Map<string, number>();
  for (const own of uses) for (const term of own.keys()) holders.set(term, (holders.get(term) ?? 0) + 1);
  const most = Math.max(COMMON.least, texts.length * COMMON.share);

  return uses.map((own) => {
    const rare = [...own].filter(([term]) => (holders.get(term) ?? 0) <= most);
    const repeated = rare.filter(([, { count }]) => count > 1);
    const best = (repeated.length > 0 ? repeated : rare)
      .map(([term, { word, count }]) => ({
        term,
        word,
        score: count * Math.log(1 + texts.length / (holders.get(term) ?? 1)),
      }))
      .sort((one, other) => other.score - one.score)
      .slice(0, WORDS_PER_GIST);
    return new Map(best.map(({ term, word }) => [term, word]));
  });
}
