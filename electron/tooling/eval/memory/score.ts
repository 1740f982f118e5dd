import type { Fact } from './story.ts';

/** A memory that one session yielded. */
export interface Yielded {
  text: string;
  scope: string | null;
  /** The text of the memory that it would supersede, rewrite or prune. */
  displaces: string | null;
  /** It would make that one history, and neither reword nor remove it. */
  supersedes: boolean;
}

export interface Tally {
  proposed: number;
  right: number;
  planted: number;
  found: number;
  updates: number;
  updatesCaught: number;
  wrongSupersessions: number;
}

export function sumOf(one: Tally, other: Tally): Tally {
  return {
    proposed: one.proposed + other.proposed,
    right: one.right + other.right,
    planted: one.planted + other.planted,
    found: one.found + other.found,
    updates: one.updates + other.updates,
    updatesCaught: one.updatesCaught + other.updatesCaught,
    wrongSupersessions: one.wrongSupersessions + other.wrongSupersessions,
  };
}

function says(fact: Fact, text: string): boolean {
  return fact.says.every((pattern) => pattern.test(text));
}

function states({ text, scope }: Yielded, fact: Fact): boolean {
  return says(fact, text) && scope === (fact.scope ?? null);
}

/** A memory is right if it states a planted fact, in its scope, that no other memory of the session has a better claim to. */
export function score(
  yielded: readonly Yielded[],
  facts: readonly Fact[],
  earlier: readonly Fact[],
): { tally: Tally; lines: string[] } {
  const unclaimed = new Set(facts);
  const statedBy = (memory: Yielded): Fact[] => facts.filter((fact) => states(memory, fact));
  const updates = (fact: Fact, { displaces }: Yielded): boolean =>
    displaces !== null && earlier.some((old) => old.name === fact.replaces && says(old, displaces));

  // The narrowest first, so that a memory which mentions another's fact in passing does not take it.
  const judged = yielded
    .toSorted((a, b) => statedBy(a).length - statedBy(b).length)
    .map((memory) => {
      const claimed = statedBy(memory).find((fact) => unclaimed.has(fact));
      const wrongly = memory.displaces !== null && !statedBy(memory).some((fact) => updates(fact, memory));
      return { memory, right: claimed !== undefined && unclaimed.delete(claimed), wrongly };
    });
  const required = facts.filter((fact) => !fact.optional);
  const missed = required.filter((fact) => !yielded.some((memory) => states(memory, fact)));
  const changes = facts.filter((fact) => fact.replaces !== undefined);
  const catches = (fact: Fact, memory: Yielded): boolean =>
    states(memory, fact) && updates(fact, memory) && memory.supersedes;
  const stale = changes.filter((fact) => !yielded.some((memory) => catches(fact, memory)));

  return {
    tally: {
      proposed: yielded.length,
      right: judged.filter(({ right }) => right).length,
      planted: required.length,
      found: required.length - missed.length,
      updates: changes.length,
      updatesCaught: changes.length - stale.length,
      wrongSupersessions: judged.filter(({ wrongly }) => wrongly).length,
    },
    lines: [
      ...judged.map(({ memory: { text, scope, displaces }, right, wrongly }) =>
        [
          right ? 'ok    ' : 'EXTRA ',
          text,
          scope && `[${scope}]`,
          displaces && `${wrongly ? 'WRONGLY replaces' : 'replaces'} “${displaces}”`,
        ]
          .filter(Boolean)
          .join(' '),
      ),
      ...missed.map(({ name }) => `MISSED ${name}`),
      ...stale.map(({ replaces = '' }) => `STALE  ${replaces}`),
    ],
  };
}

const TARGETS = { precision: 0.9, recall: 0.8, rejections: 0.9 } as const;

/** `rejections` has the rewordings that were held back, and the other facts that were not. */
export function meetsTargets(
  tally: Tally,
  rejections: Record<'cases' | 'heldBack' | 'differentProposed', number>,
): boolean {
  return (
    tally.right >= TARGETS.precision * tally.proposed &&
    tally.found >= TARGETS.recall * tally.planted &&
    tally.wrongSupersessions === 0 &&
    tally.updatesCaught === tally.updates &&
    Math.min(rejections.heldBack, rejections.differentProposed) >= TARGETS.rejections * rejections.cases
  );
}
