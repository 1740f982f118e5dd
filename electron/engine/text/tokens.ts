import { isAscii } from './fold.ts';

export interface Token {
  text: string;
  /** A `word` may be several, joined as in a path or "C++". A `run` is of a script that has no spaces. */
  kind: 'word' | 'run' | 'sign' | 'stop';
}

/** Scripts that put no space between words or, as Korean does, none before a particle. */
const UNSPACED = String.raw`[[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]&&[\p{L}\p{M}]]`;
const LETTERS = String.raw`[[\p{L}\p{N}\p{M}]--${UNSPACED}]+`;
const NOTHING = '(?!)';
const JOINERS = /[-_./\\:@]+/;

function tokenPattern(run: string, word: string, sign: string): RegExp {
  const joined = String.raw`${word}(?:[\-_.\/\\:@]{1,2}${word}){0,30}(?:\+\+|#(?!\w))?`;
  return new RegExp(String.raw`(${run})|(${joined})|(${sign}|(?<!\S)-(?=\d))|[.!?\n]`, 'gv');
}

const ASCII_TOKEN = tokenPattern(NOTHING, '[A-Za-z0-9]+', '[$+<=>^`\\|~]');
/** It takes milliseconds to compile, which a short-lived process can often do without. */
let anyToken: RegExp | undefined;

/** The one tokeniser. Tokens are as they were written. */
export function tokensIn(text: string): Token[] {
  const pattern = isAscii(text)
    ? ASCII_TOKEN
    : (anyToken ??= tokenPattern(`${UNSPACED}+`, LETTERS, String.raw`[\p{S}\p{Extended_Pictographic}]`));
  return Array.from(text.matchAll(pattern), ([token, run, word, sign]) => ({
    text: token,
    kind: run ? 'run' : word ? 'word' : sign ? 'sign' : 'stop',
  }));
}

export function partsOfWord(word: string): string[] {
  return word.split(JOINERS);
}

let wordCharacters: { before: RegExp; after: RegExp } | undefined;

/** Whether a place in a text lies between two letters or digits of one word. */
export function joinsInWord(text: string, at: number): boolean {
  wordCharacters ??= { before: new RegExp(`${LETTERS}$`, 'v'), after: new RegExp(`^${LETTERS}`, 'v') };
  const { before, after } = wordCharacters;
  return before.test(text.slice(Math.max(0, at - 2), at)) && after.test(text.slice(at, at + 2));
}
