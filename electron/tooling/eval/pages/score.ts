import type { Page } from '#shared/api/pages.ts';
import type { Wanted } from './stories.ts';

export type Made = Pick<Page, 'name' | 'otherNames'> & { lines: { text: string }[] };

export interface Tally {
  made: number;
  right: number;
  wanted: number;
  found: number;
  /** Pages that hold two people. */
  joined: number;
}

const TARGET = { precision: 0.9, recall: 0.8 } as const;

function isPageOf({ name, otherNames, lines }: Made, { called, own }: Wanted): boolean {
  return [name, ...otherNames].some((each) => called.test(each)) && (!own || lines.some(({ text }) => own.test(text)));
}

/** A second page for the same thing is wrong, as is a page for nothing that was wanted. */
export function score(made: readonly Made[], wanted: readonly Wanted[]): { tally: Tally; lines: string[] } {
  const found = new Set<Wanted>();
  let joined = 0;
  const lines = made.map((page) => {
    const fitting = wanted.filter((each) => isPageOf(page, each));
    const isJoined = fitting.filter(({ own }) => own).length > 1;
    const match = fitting.find((each) => !found.has(each));
    if (match) found.add(match);
    joined += Number(isJoined);
    const names = [page.name, ...page.otherNames].join(' / ');
    return `${isJoined ? 'JOINED' : match ? 'right' : 'WRONG'}: ${names}: ${page.lines.map(({ text }) => text).join(' ')}`;
  });
  const needed = wanted.filter(({ optional }) => !optional);
  const missed = needed.filter((each) => !found.has(each));
  return {
    tally: {
      made: made.length,
      right: found.size,
      wanted: needed.length,
      found: needed.length - missed.length,
      joined,
    },
    lines: [...lines, ...missed.map(({ label }) => `MISSED: ${label}`)],
  };
}

export function meetsTargets({ made, right, wanted, found, joined }: Tally): boolean {
  return joined === 0 && right >= made * TARGET.precision && found >= wanted * TARGET.recall;
}
