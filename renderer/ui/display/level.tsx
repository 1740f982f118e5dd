import type { ReactNode } from 'react';
import type { Level, Tier } from '#shared/memory.ts';
import { Badge } from './badge.tsx';

/** One name, colour and shape for each level, everywhere. `path` draws the shape in a box of 12 by 12. */
export const LEVELS = {
  message: {
    label: 'Message',
    token: '--level-message',
    shape: 'ellipse',
    path: 'M6 2.5a3.5 3.5 0 1 0 0 7a3.5 3.5 0 0 0 0-7',
  },
  episode: { label: 'Episode', token: '--level-episode', shape: 'round-rectangle', path: 'M2.5 2.5h7v7h-7z' },
  knowledge: { label: 'Knowledge', token: '--level-knowledge', shape: 'diamond', path: 'M6 1.3 10.7 6 6 10.7 1.3 6z' },
  core: {
    label: 'Core',
    token: '--level-core',
    shape: 'star',
    path: 'm6 1.2 1.5 3.1 3.3.5-2.4 2.3.6 3.4-3-1.6-3 1.6.6-3.4-2.4-2.3 3.3-.5z',
  },
} as const satisfies Record<Level, unknown>;

export const TIER_LABELS: Record<Tier, string> = { stm: 'Short-term', ltm: 'Long-term' };

interface LevelProps {
  level: Level;
  /** Short-term knowledge is an unreviewed note, and is drawn hollow. */
  tier?: Tier;
}

function isNote({ level, tier }: LevelProps): boolean {
  return level === 'knowledge' && tier === 'stm';
}

function levelLabel(block: LevelProps): string {
  return isNote(block) ? 'Note' : LEVELS[block.level].label;
}

export function LevelIcon({
  size = 12,
  decorative = false,
  ...block
}: LevelProps & { size?: number; decorative?: boolean }): ReactNode {
  const { token, path } = LEVELS[block.level];
  return (
    <svg
      role="img"
      aria-label={levelLabel(block)}
      aria-hidden={decorative}
      viewBox="0 0 12 12"
      width={size}
      height={size}
      style={{ flex: 'none', color: `var(${token})` }}
    >
      <path
        d={path}
        fill={isNote(block) ? 'none' : 'currentColor'}
        stroke="currentColor"
        strokeWidth={1.3}
        strokeLinejoin="round"
      />
    </svg>
  );
}

export function LevelBadge(block: LevelProps): ReactNode {
  return (
    <Badge>
      <LevelIcon level={block.level} tier={block.tier} size={10} decorative />
      {levelLabel(block)}
    </Badge>
  );
}
