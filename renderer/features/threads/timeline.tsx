import type { ReactNode } from 'react';
import type { Broadcast, Run } from '#shared/api/threads.ts';
import type { Instant } from '#shared/time.ts';
import { formatDuration, navigate, useWidth } from '../../ui/index.ts';
import type { Lane } from './lanes.ts';
import { timeAxis } from './time-axis.ts';
import styles from './tree.module.css';

export const LANE_HEIGHT = 32;
const BAR_HEIGHT = 10;
const LEAST_BAR_WIDTH = 4;
const PADDING = 14;
const LABEL_WIDTH = 84;
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' });

interface TimelineProps {
  lanes: Lane[];
  runs: Run[];
  broadcasts: Broadcast[];
  now: Instant;
}

/** Drawn over the right-hand side of the tree's rows: a bar for each run, and a line for each delivery. */
export function Timeline({ lanes, runs, broadcasts, now }: TimelineProps): ReactNode {
  const [ref, width] = useWidth();
  const rows = new Map(lanes.map(({ thread }, index) => [thread.id, { thread, y: (index + 1.5) * LANE_HEIGHT }]));
  const { place, stretches } = timeAxis(
    runs.filter(({ threadId }) => rows.has(threadId)),
    now,
  );
  const x = (at: Instant): number => PADDING + place(at) * Math.max(0, width - 2 * PADDING);
  const ticks: Instant[] = [];
  for (const { from } of stretches) {
    const last = ticks.at(-1);
    if (last === undefined || (x(from) - x(last) >= LABEL_WIDTH && x(from) < width - 2 * LABEL_WIDTH)) ticks.push(from);
  }
  const end = stretches.at(-1)?.until;

  return (
    <div ref={ref} className={styles.timeline}>
      <svg
        role="img"
        aria-label="Timeline of who ran when, with broadcasts between the lanes"
        width="100%"
        height="100%"
      >
        {stretches.map(({ from }) => (
          <line key={from} className={styles.rule} x1={x(from)} x2={x(from)} y1={LANE_HEIGHT} y2="100%" />
        ))}
        {ticks.map((at) => (
          <text key={at} x={x(at)} y={20}>
            {CLOCK.format(at)}
          </text>
        ))}
        {end !== undefined && width > 2 * LABEL_WIDTH && (
          <text x={x(end)} y={20} textAnchor="end">
            {end >= now ? 'now' : CLOCK.format(end)}
          </text>
        )}
        {runs.map(({ threadId, startedAt, endedAt }, index) => {
          const row = rows.get(threadId);
          const until = endedAt ?? now;
          return (
            row && (
              <rect
                key={index}
                className={styles.run}
                data-kind={row.thread.kind}
                x={x(startedAt)}
                y={row.y - BAR_HEIGHT / 2}
                width={Math.max(LEAST_BAR_WIDTH, x(until) - x(startedAt))}
                height={BAR_HEIGHT}
                rx={3}
                onClick={() => navigate(`/threads/${encodeURIComponent(threadId)}`)}
              >
                <title>{`${row.thread.title}: ${formatDuration(until - startedAt)} from ${CLOCK.format(startedAt)}`}</title>
              </rect>
            )
          );
        })}
        {broadcasts.map(({ id, threadId, text, at, deliveries }) => {
          const from = rows.get(threadId);
          return (
            from && (
              <g key={id} className={styles.broadcast}>
                <title>{`${from.thread.title}: ${text}`}</title>
                {deliveries.map(({ threadId: toId, deliveredAt }) => {
                  const to = rows.get(toId);
                  const toX = x(deliveredAt ?? at);
                  return (
                    to && (
                      <g key={toId} data-delivered={deliveredAt !== null}>
                        <path d={['M', x(at), from.y, 'C', x(at), to.y, x(at), to.y, toX, to.y].join(' ')} />
                        <circle cx={toX} cy={to.y} r={3} />
                      </g>
                    )
                  );
                })}
                <circle cx={x(at)} cy={from.y} r={5} />
              </g>
            )
          );
        })}
      </svg>
    </div>
  );
}
