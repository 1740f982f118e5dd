/** Accents, the optional vowels of Hebrew and Arabic, and marks that only choose a glyph. */
const IGNORED_MARKS =
  /[\u0300-\u036f]|[\u0591-\u05bd]|\u05bf|\u05c1|\u05c2|\u05c4|\u05c5|\u05c7|[\u064b-\u065f]|\u0670|[\ufe00-\ufe0f]|\u00ad|\u0640/g;
/** No language stacks so many, and normalising sorts each run in quadratic time. */
const PILE_OF_MARKS = /([\p{M}\uff9e\uff9f]{30})[\p{M}\uff9e\uff9f]+/gu;
const PLAIN_LETTER: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i', ς: 'σ' };
const ASCII = /^[\0-\x7f]*$/;

export function isAscii(text: string): boolean {
  return ASCII.test(text);
}

/** The first half of the fold, for a reader that still needs the capitals. */
export function withoutMarks(text: string): string {
  if (isAscii(text)) return text;
  return text.replace(PILE_OF_MARKS, '$1').normalize('NFKD').replace(IGNORED_MARKS, '').normalize('NFC');
}

/** The second half. */
export function withoutCase(text: string): string {
  return text.toLowerCase().replace(/[ßæœøłđıς]/g, (letter) => PLAIN_LETTER[letter] ?? letter);
}

/** The one fold: texts that differ only in case, accents, Unicode form or the shape of their quotation marks fold alike. */
export function fold(text: string): string {
  return withoutCase(withoutMarks(text)).replace(/[‘’ʼ]/g, "'").replace(/[“”]/g, '"');
}

/** Folded, with one space wherever there were any. */
export function foldPhrase(text: string): string {
  return fold(text).replace(/\s+/g, ' ').trim();
}
