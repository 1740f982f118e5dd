import type { Session } from './cases.ts';

/** A loop that was proposed or, with no `day`, the closing of one. */
export interface Yielded {
  text: string;
  day?: string | null;
}

export interface Tally {
  proposed: number;
  right: number;
  planted: number;
  found: number;
}

const TARGETS = { precision: 0.9, recall: 0.8 } as const;

/** Each planted loop or closing is matched once, so a repeat is wrong, and so is the right thing on the wrong day. */
export function score(
  yielded: readonly Yielded[],
  { opens = [], closes = [] }: Pick<Session, 'opens' | 'closes'>,
): Tally & { lines: string[] } {
  const wanted = [...opens, ...closes.map((says) => ({ says, days: [undefined], optional: false }))];
  const left = new Set(wanted);
  const lines = yielded.map(({ text, day }) => {
    const match = left.values().find(({ says, days }) => says.test(text) && days.some((one) => one === day));
    if (match) left.delete(match);
    return `${match ? 'right' : 'WRONG'}: ${text}${day ? ` (${day})` : ''}`;
  });
  const planted = wanted.filter(({ optional }) => !optional);
  const missed = planted.filter((one) => left.has(one));
  return {
    proposed: yielded.length,
    right: wanted.length - left.size,
    planted: planted.length,
    found: planted.length - missed.length,
    lines: [...lines, ...missed.map(({ says }) => `MISSED: ${says.source}`)],
  };
}

export function meetsTargets({ proposed, right, planted, found }: Tally): boolean {
  return right / proposed >= TARGETS.precision && found / planted >= TARGETS.recall;
}
