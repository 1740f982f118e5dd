import type { ReactNode } from 'react';
import type { Level } from '#shared/memory.ts';
import { LEVELS } from '../../../ui/index.ts';
import styles from './sky.module.css';

type Point = readonly [x: number, y: number];

interface Star {
  at: Point;
  /** The star of the next level that it flows into. */
  into?: Point;
}

const CORE: Point = [170, 28];
const KNOWN = [
  [92, 74],
  [208, 92],
] as const;
const EPISODES = [
  [46, 122],
  [118, 136],
  [196, 146],
] as const;

const LAYERS: { level: Level; size: number; stars: Star[] }[] = [
  {
    level: 'message',
    size: 1,
    stars: [
      { at: [14, 166], into: EPISODES[0] },
      { at: [56, 180], into: EPISODES[0] },
      { at: [96, 190], into: EPISODES[1] },
      { at: [138, 178], into: EPISODES[1] },
      { at: [178, 194], into: EPISODES[2] },
      { at: [228, 182], into: EPISODES[2] },
    ],
  },
  {
    level: 'episode',
    size: 1.3,
    stars: [
      { at: EPISODES[0], into: KNOWN[0] },
      { at: EPISODES[1], into: KNOWN[0] },
      { at: EPISODES[2], into: KNOWN[1] },
    ],
  },
  { level: 'knowledge', size: 1.5, stars: KNOWN.map((at) => ({ at, into: CORE })) },
  { level: 'core', size: 2.3, stars: [{ at: CORE }] },
];

const CAPTIONS = [
  'What you say is kept, word for word.',
  'Conversations settle into episodes.',
  'What matters is proposed, with its source.',
  'What you approve becomes what it knows.',
];

/** The four levels of memory as a constellation, in which each step lights one more. */
export function Sky({ step }: { step: number }): ReactNode {
  return (
    <figure className={styles.sky}>
      <svg aria-hidden viewBox="0 0 244 210">
        {LAYERS.map(({ level, stars }, layer) => (
          <g key={level} className={styles.links} data-lit={layer < step}>
            {stars.map(({ at, into }) => into && <path key={at[0]} d={`M${at.join()}L${into.join()}`} />)}
          </g>
        ))}
        {LAYERS.map(({ level, size, stars }, layer) => (
          <g key={level} className={styles.stars} data-lit={layer <= step} color={`var(${LEVELS[level].token})`}>
            {stars.map(({ at }) => (
              <path
                key={at[0]}
                d={LEVELS[level].path}
                transform={`translate(${at.join()}) scale(${size}) translate(-6,-6)`}
              />
            ))}
          </g>
        ))}
      </svg>
      <figcaption>{CAPTIONS[step]}</figcaption>
    </figure>
  );
}
