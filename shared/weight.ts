import type { Block } from './memory.ts';
import { DAY, type Instant } from './time.ts';

type Reinforced = Pick<Block, 'level' | 'tier' | 'baseWeight' | 'reinforcedAt'>;

export const HALF_LIFE_DAYS = { note: 3, conversation: 30, longTerm: 365, core: Infinity } as const;
export const BIRTH_WEIGHT = 0.6;
/** The share of the way to 1 that one citation moves a weight. */
const REINFORCEMENT = 0.4;

function halfLifeDays({ level, tier }: Reinforced): number {
  if (level === 'core') return HALF_LIFE_DAYS.core;
  if (tier === 'ltm') return HALF_LIFE_DAYS.longTerm;
  return level === 'knowledge' ? HALF_LIFE_DAYS.note : HALF_LIFE_DAYS.conversation;
}

export function weightAt(block: Reinforced, now: Instant): number {
  // A date in the future must not lift a weight above the one it was given.
  const days = Math.max(0, now - block.reinforcedAt) / DAY;
  return block.baseWeight * 0.5 ** (days / halfLifeDays(block));
}

export function reinforcedWeight(block: Reinforced, now: Instant): number {
  const weight = weightAt(block, now);
  return weight + (1 - weight) * REINFORCEMENT;
}
