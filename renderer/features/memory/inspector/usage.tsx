import { type ReactNode, useState } from 'react';
import type { Inspection } from '#shared/api/memory.ts';
import { HOUR } from '#shared/time.ts';
import { Button, formatCount, formatDate, LEVELS, openBlock, RelativeTime, useNow } from '../../../ui/index.ts';
import { BlockRow } from '../block-row.tsx';
import styles from './inspector.module.css';
import { Part } from './part.tsx';
import { weightCurve } from './weight-curve.ts';

const SHOWN_AT_FIRST = 3;

function WeightChart({ block, citedBy, weight }: Inspection): ReactNode {
  const now = useNow();
  const curve = weightCurve(block, citedBy, now);
  const [first] = curve;
  if (!first || now - first.at < HOUR) return null;
  const span = Math.max(now, block.reinforcedAt) - first.at;
  const line = curve.map((point) => `${((point.at - first.at) / span) * 100},${1 - point.weight}`).join(' ');
  return (
    <figure className={styles.curve} style={{ color: `var(${LEVELS[block.level].token})` }}>
      <svg
        role="img"
        aria-label={`Its weight went from ${first.weight.toFixed(2)} on ${formatDate(first.at)} to ${weight.toFixed(2)} today.`}
        viewBox="0 0 100 1"
        preserveAspectRatio="none"
      >
        <polygon points={`0,1 ${line} 100,1`} />
        <polyline points={line} />
      </svg>
      <figcaption aria-hidden className={styles.faint}>
        <span>{formatDate(first.at)}</span>
        <span>Today</span>
      </figcaption>
    </figure>
  );
}

export function Usage(inspection: Inspection): ReactNode {
  const { block, weight, citedBy } = inspection;
  const [all, setAll] = useState(false);
  const shown = all ? citedBy : citedBy.slice(0, SHOWN_AT_FIRST);
  return (
    <>
      <Part title="Weight" aside={<b className={styles.figure}>{weight.toFixed(2)}</b>}>
        <WeightChart {...inspection} />
        <p className={styles.faint}>
          {block.level === 'core' ? 'Core memory does not fade.' : 'It fades with time, and rises when it is cited.'}
          {block.citations === 0 && ' No answer has cited it yet.'}
        </p>
      </Part>
      {block.citations > 0 && (
        <Part title="Cited by" aside={<span className={styles.faint}>{formatCount(block.citations, 'answer')}</span>}>
          <ul>
            {shown.map(({ at, answer }, index) => (
              <li key={index}>
                {answer ? (
                  <BlockRow block={answer} onOpen={openBlock}>
                    <RelativeTime at={at} />
                  </BlockRow>
                ) : (
                  <p className={styles.elsewhere}>
                    An answer that is not kept here <RelativeTime at={at} className={styles.faint} />
                  </p>
                )}
              </li>
            ))}
          </ul>
          {shown.length < citedBy.length && (
            <Button size="sm" variant="ghost" onClick={() => setAll(true)}>
              Show {citedBy.length - shown.length} more
            </Button>
          )}
        </Part>
      )}
    </>
  );
}
