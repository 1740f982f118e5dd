import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { ThreadsOverview } from '#shared/api/threads.ts';
import { Button, formatNumber } from '../../ui/index.ts';
import { lanesOf } from './lanes.ts';
import { StateIcon, STATES } from './state.tsx';
import { LANE_HEIGHT, Timeline } from './timeline.tsx';
import styles from './tree.module.css';

const FIRST_LANES = 16;
const MORE_LANES = 100;
const INDENT = 16;

export function Tree({ overview, selectedId }: { overview: ThreadsOverview; selectedId?: string }): ReactNode {
  const [shown, setShown] = useState(FIRST_LANES);
  const all = lanesOf(overview.threads);
  const lanes = all.slice(0, shown);
  return (
    <>
      <div className={styles.tree}>
        <div className={styles.head} style={{ height: LANE_HEIGHT }}>
          Thread
        </div>
        <ul aria-label="Threads">
          {lanes.map(({ thread: { id, title, state }, depth }) => (
            <li key={id} aria-level={depth + 1}>
              <Link
                href={`/threads/${id}`}
                aria-current={id === selectedId || undefined}
                className={styles.lane}
                style={{ height: LANE_HEIGHT }}
              >
                <span className={styles.name} style={{ paddingLeft: depth * INDENT }}>
                  <StateIcon state={state} />
                  <span className="truncate" title={title}>
                    {title}
                  </span>
                  <small className={state === 'done' ? 'visually-hidden' : undefined}>{STATES[state].label}</small>
                </span>
              </Link>
            </li>
          ))}
        </ul>
        <Timeline lanes={lanes} runs={overview.runs} broadcasts={overview.broadcasts} now={overview.at} />
      </div>
      <div className={styles.legend}>
        <span data-kind="conversation">Conversation</span>
        <span data-kind="fork">Fork</span>
        <span data-kind="job">Background</span>
        <span data-kind="broadcast">Broadcast</span>
        {all.length > shown && (
          <Button size="sm" variant="ghost" onClick={() => setShown(shown + MORE_LANES)}>
            Show more ({formatNumber(all.length - shown)} left)
          </Button>
        )}
      </div>
    </>
  );
}
