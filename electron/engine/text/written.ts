import { fold } from './fold.ts';

/** A word in its place, for a reader that goes by capitals and punctuation. */
export interface Written {
  /** Without "'s" or "'ll". */
  text: string;
  key: string;
  at: number;
  /** What lies between it and the word before. */
  gap: string;
  isCapital: boolean;
  /** It begins a sentence, a line or a quotation, where any word has a capital. */
  opens: boolean;
  isPossessive: boolean;
}

/** A script with no spaces is read a character at a time. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}\p{sc=Thai}`;
const LETTERS = String.raw`[[\p{L}\p{N}\p{M}]--[${UNSPACED}]]{1,60}`;
const CLITIC = /['’](?:s|m|d|re|ve|ll)$/i;
/** After these a sentence goes on. */
const INSIDE_SENTENCE = /^[ \u00a0]*[,&/(]?[ \u00a0]*(?:@|\[\[)?$/;
const ABBREVIATION = /^(?:dr|mr|mrs|ms|prof|st)$/;
let pattern: RegExp | undefined;

export function writtenWords(text: string): Written[] {
  pattern ??= new RegExp(String.raw`[${UNSPACED}]|${LETTERS}(?:['’.&_\-]${LETTERS}){0,5}`, 'gv');
  const words: Written[] = [];
  let end = 0;
  for (const { 0: whole, index } of text.matchAll(pattern)) {
    const word = whole.replace(CLITIC, '');
    const before = words.at(-1);
    const between = text.slice(end, index);
    const gap = between === '. ' && ABBREVIATION.test(before?.key ?? '') ? ' ' : between;
    words.push({
      text: word,
      key: fold(word),
      at: index,
      gap,
      isCapital: /^\p{Lu}/u.test(word),
      opens: !before || gap.length > 8 || !INSIDE_SENTENCE.test(gap),
      isPossessive: word !== whole && /s$/i.test(whole),
    });
    end = index + whole.length;
  }
  return words;
}

/** Equal for two spellings of a name that differ in case, accents or punctuation. */
export function nameKey(name: string): string {
  return writtenWords(name)
    .map(({ key }) => key)
    .join(' ');
}

/** Whether some words, as `nameKey` gives them, have a key among them as whole words. */
export function holdsKey(words: string, key: string): boolean {
  return ` ${words} `.includes(` ${key} `);
}
