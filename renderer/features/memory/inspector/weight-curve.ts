import type { Block } from '#shared/memory.ts';
import type { Instant } from '#shared/time.ts';
import { BIRTH_WEIGHT, weightAt } from '#shared/weight.ts';

const SAMPLES = 48;

type Aged = Pick<Block, 'level' | 'tier' | 'createdAt' | 'believedFrom' | 'citations' | 'baseWeight' | 'reinforcedAt'>;

interface Reading {
  at: Instant;
  weight: number;
}

/** The weight from birth to `now`: it fades, and jumps at each citation. */
export function weightCurve(block: Aged, citedBy: readonly Reading[], now: Instant): Reading[] {
  const rises = citedBy.map(({ at, weight }) => ({ reinforcedAt: at, baseWeight: weight })).toReversed();
  // Where older citations were left out, the weight before the first that is here is not known.
  const birth =
    citedBy.length < block.citations
      ? []
      : [{ reinforcedAt: block.believedFrom ?? block.createdAt, baseWeight: BIRTH_WEIGHT }];
  const starts = [...birth, ...rises, block].sort((one, other) => one.reinforcedAt - other.reinforcedAt);
  const whole = Math.max(1, now - (starts[0] ?? block).reinforcedAt);
  return starts.flatMap((start, index) => {
    const span = Math.max(0, (starts[index + 1]?.reinforcedAt ?? now) - start.reinforcedAt);
    const steps = Math.max(1, Math.ceil((SAMPLES * span) / whole));
    return Array.from({ length: steps + 1 }, (_, step) => {
      const at = start.reinforcedAt + (span * step) / steps;
      return { at, weight: weightAt({ ...block, ...start }, at) };
    });
  });
}
