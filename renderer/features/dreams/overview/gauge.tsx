import { arc } from 'd3-shape';
import { CirclePause, MoonStar } from 'lucide-react';
import type { ReactNode } from 'react';
import type { DreamStats } from '#shared/api/dream.ts';
import { Card, formatNumber } from '../../../ui/index.ts';
import styles from './gauge.module.css';
import { SIGNALS } from './signals.ts';

type Today = Pick<DreamStats, 'pressure' | 'threshold' | 'next'>;

const SWEEP = (4 / 3) * Math.PI;
/** The dial goes on past the threshold, so that a dream which is held back shows as overdue. */
const HEADROOM = 1.25;
const band = arc().cornerRadius(3);

function Dial({ pressure: { score, signals }, threshold }: Omit<Today, 'next'>): ReactNode {
  const most = Math.max(threshold * HEADROOM, score);
  const angle = (value: number): number => (value / most - 0.5) * SWEEP;
  const between = (from: number, to: number): string =>
    band({ startAngle: angle(from), endAngle: angle(to), innerRadius: 70, outerRadius: 82, padAngle: 0.02 }) ?? '';
  const sumOf = (count: number): number =>
    SIGNALS.slice(0, count).reduce((sum, { signal }) => sum + signals[signal].share, 0);
  return (
    <svg
      role="meter"
      aria-label="Dream pressure"
      aria-valuemin={0}
      aria-valuemax={most}
      aria-valuenow={score}
      aria-valuetext={`${score.toFixed(2)}; a dream is due at ${formatNumber(threshold)}`}
      viewBox="-96 -94 192 144"
      className={styles.dial}
    >
      <path d={between(0, most)} fill="var(--selected)" />
      {SIGNALS.map(
        ({ signal, colour }, index) =>
          signals[signal].share > 0 && <path key={signal} d={between(sumOf(index), sumOf(index + 1))} fill={colour} />,
      )}
      <line y1={-64} y2={-88} transform={`rotate(${(angle(threshold) * 180) / Math.PI})`} />
      <text y={4} className={styles.score}>
        {score.toFixed(2)}
      </text>
      <text y={24}>due at {formatNumber(threshold)}</text>
    </svg>
  );
}

export function Gauge({ pressure, threshold, next }: Today): ReactNode {
  const held = next.heldBy === 'budget' || next.heldBy === 'capture';
  return (
    <Card className={styles.gauge}>
      <Dial pressure={pressure} threshold={threshold} />
      <ul aria-label="Signals" className={styles.signals}>
        {SIGNALS.map(({ signal, name, counts, colour, format }) => {
          const { amount, full, share } = pressure.signals[signal];
          return (
            <li key={signal}>
              <span className="truncate">
                <b>{name}</b> {counts}
              </span>
              <span className={styles.track}>
                <i style={{ width: `${share * 100}%`, background: colour }} />
              </span>
              <span>
                {format(amount)} of {format(full)}
              </span>
              <b>{share.toFixed(2)}</b>
            </li>
          );
        })}
      </ul>
      <p className={styles.outlook} data-held={held}>
        {held ? <CirclePause aria-hidden /> : <MoonStar aria-hidden />}
        {next.words}
      </p>
    </Card>
  );
}
