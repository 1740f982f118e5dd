// What people say, put as the library reads it.
import { ReverieError } from '#shared/errors.ts';

export const refusal = (message: string): ReverieError => new ReverieError('invalid-input', message);

const UNITS = 'one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen'.split(' ');
const TENS = ['twenty', 'thirty', 'forty', 'fifty', 'sixty'];
const NUMBER = new RegExp(
  `\\b(?:(${TENS.join('|')})(?:[ -](${UNITS.slice(0, 9).join('|')}))?|(${UNITS.join('|')}))\\b`,
  'g',
);
const ORDINALS = 'first second third fourth fifth sixth seventh eighth ninth tenth'.split(' ');
const ORDINAL = new RegExp(`(?<=\\bon |^)the (${ORDINALS.join('|')})(?= of | at |$)`);

export function respelled(words: string): string {
  return words
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/\s+/g, ' ')
    .replace(NUMBER, (_, tens?: string, unit?: string, alone?: string) =>
      String((tens ? 20 + 10 * TENS.indexOf(tens) : 0) + UNITS.indexOf(unit ?? alone ?? '') + 1),
    )
    .replace(
      /\b(half|(?:a )?quarter) past (\d\d?)\b/,
      (_, part: string, hour: string) => `${hour}:${part === 'half' ? 30 : 15}`,
    )
    .replace(/\b(?:a )?quarter to (\d\d?)\b/, (_, hour: string) => `${Number(hour) - 1 || 12}:45`)
    .replace(/\bat (\d\d?) (15|30|45)\b/, 'at $1:$2')
    .replace(ORDINAL, (_, word: string) => `the ${ORDINALS.indexOf(word) + 1}th`)
    .replace(/^later(?: today| on)?$/, 'in 3 hours')
    .replace(/\b(?:at |by )?(?:the )?end of (?:the )?day\b/, 'at 5pm')
    .replace(/\ban hour and a half\b/, '90 minutes')
    .replace(/\ba fortnight\b/, '2 weeks');
}

/** Takes a pattern's first match out of some words. */
export function cut(words: string, pattern: RegExp): [rest: string, match: RegExpExecArray | null] {
  return [words.replace(pattern, ' '), pattern.exec(words)];
}
