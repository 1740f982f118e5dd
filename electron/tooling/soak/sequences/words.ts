const LETTERS = 'bcdfghjklmnpqrtvwxz';
/** The end is the part that counts, since the word index leaves out a start that two words share. */
const WORD = /zqx[b-z]{3}k/g;

export function wordsIn(text: string): string[] {
  return text.match(WORD) ?? [];
}

/** Many times faster than reading a whole file as text. */
export function wordsInBytes(bytes: Buffer): string[] {
  const words: string[] = [];
  for (let at = bytes.indexOf('zqx'); at >= 0; at = bytes.indexOf('zqx', at + 1))
    words.push(...wordsIn(bytes.toString('latin1', at, at + 'zqxbbbk'.length)));
  return words;
}

export function textOf(word: string): string {
  return `${word.slice(3, 6)}${word}`;
}

interface Origin {
  byUser: boolean;
  /** The facts that it is a wording of, each named by its first wording. What is only said has none. */
  facts: string[];
  /** Itself, and all that it was made from. */
  from: string[];
}

/** Every text is a word that is made once, so that it can be followed through the store and found in any file. */
export class Words {
  readonly #origins = new Map<string, Origin>();

  #make(byUser: boolean, from: readonly string[], facts: (word: string) => string[]): string {
    const digits = this.#origins.size.toString(LETTERS.length).padStart(3, '0');
    const word = `zqx${digits.replace(/./g, (digit) => LETTERS.charAt(parseInt(digit, LETTERS.length)))}k`;
    const ancestors = new Set([word, ...from.flatMap((other) => this.originOf(other).from)]);
    this.#origins.set(word, { byUser, facts: facts(word), from: [...ancestors] });
    return word;
  }

  said(byUser: boolean, from: readonly string[] = []): string {
    return this.#make(byUser, from, () => []);
  }

  /** A new wording of the facts among `from`, or a new fact if there are none. A source lends it no fact. */
  stated(byUser: boolean, from: readonly string[] = [], sources: readonly string[] = []): string {
    const facts = this.factsOf(from);
    return this.#make(byUser, [...from, ...sources], (word) => (facts.length > 0 ? facts : [word]));
  }

  originOf(word: string): Origin {
    const origin = this.#origins.get(word);
    if (!origin) throw new Error(`Nobody wrote ${word}.`);
    return origin;
  }

  factsOf(words: readonly string[]): string[] {
    return [...new Set(words.flatMap((word) => this.originOf(word).facts))];
  }

  statedByUser(words: readonly string[]): string[] {
    return words.filter((word) => this.originOf(word).byUser && this.originOf(word).facts.length > 0);
  }

  madeFrom(words: readonly string[]): string[] {
    return [...this.#origins].flatMap(([word, { from }]) => (from.some((one) => words.includes(one)) ? word : []));
  }

  wordingsOf(facts: readonly string[]): string[] {
    return [...this.#origins].flatMap(([word, origin]) =>
      origin.facts.some((fact) => facts.includes(fact)) ? word : [],
    );
  }
}
