import type { CSSProperties, PointerEvent, ReactNode } from 'react';
import type { DreamEvent, StageLog } from '#shared/api/dream.ts';
import { formatDuration, formatMoney } from '../../../ui/index.ts';
import { STAGE_WORDS } from '../words.ts';
import { type Axis, positionAt, type Slot } from './axis.ts';
import { describe } from './describe.ts';
import styles from './timeline.module.css';
import type { Player } from './use-player.ts';

/** How tall an event stands in the overview strip, from 0 to 1: the more it amounts to, the taller. */
function heightOf(event: DreamEvent): number {
  if (event.kind === 'drawn') return event.why === 'unvisited' || event.why === 'neighbour' ? 0.16 : 0.32;
  if (event.kind === 'paired') return event.related ? 0.62 : 0.12 + 0.4 * Math.max(0, event.similarity);
  if (event.kind === 'clustered') return Math.min(0.9, 0.5 + event.blockIds.length / 30);
  return event.kind === 'found' || event.outcome === 'proposed' ? 1 : 0.3;
}

function cameToNothing(event: DreamEvent): boolean {
  return event.kind === 'paired' ? !event.related : 'outcome' in event && event.outcome !== 'proposed';
}

function place({ left, width }: { left: number; width: number }): CSSProperties {
  return { left: `${left * 100}%`, width: `${width * 100}%` };
}

function Lane({ name, log }: { name: string; log: StageLog | undefined }): ReactNode {
  return (
    <li>
      <b>{name}</b>
      {log && (
        <>
          <span title="Inputs → outputs">
            {log.inputs} → {log.outputs}
          </span>
          <span>{formatDuration(log.ms)}</span>
          <span>{log.costUsd > 0 && formatMoney(log.costUsd)}</span>
        </>
      )}
    </li>
  );
}

interface TimelineProps {
  axis: Axis;
  logs: readonly StageLog[];
  live: boolean;
  player: Player;
  trail: ReadonlySet<number> | null;
}

export function Timeline({ axis, logs, live, player: { position, seek }, trail }: TimelineProps): ReactNode {
  const current = axis.slots[position - 1];
  const head = current ? current.left + current.width / 2 : 0;
  const scrub = ({ currentTarget, clientX }: PointerEvent): void => {
    const { left, width } = currentTarget.getBoundingClientRect();
    seek(positionAt(axis, (clientX - left) / width));
  };
  const mark = (slot: Slot, height?: string): ReactNode => (
    <i
      key={slot.event.id}
      style={{ ...place(slot), height }}
      data-played={slot.left < head}
      data-quiet={trail !== null || cameToNothing(slot.event)}
      data-trail={trail?.has(slot.event.id)}
    />
  );

  return (
    <div className={styles.timeline}>
      <ol aria-label="Stages" className={styles.lanes}>
        {axis.stages.map(({ stage }, index) => (
          <Lane key={stage} name={STAGE_WORDS[stage].name} log={logs[index]} />
        ))}
      </ol>
      <div
        role="slider"
        tabIndex={0}
        aria-label="Playhead"
        aria-valuemin={0}
        aria-valuemax={axis.slots.length}
        aria-valuenow={position}
        aria-valuetext={
          current ? `${position}: ${STAGE_WORDS[current.event.stage].name}, ${describe(current.event).title}` : 'Start'
        }
        className={styles.tracks}
        onPointerDown={(event) => {
          event.currentTarget.setPointerCapture(event.pointerId);
          scrub(event);
        }}
        onPointerMove={(event) => {
          if (event.currentTarget.hasPointerCapture(event.pointerId)) scrub(event);
        }}
      >
        <div className={styles.strip}>{axis.slots.map((slot) => mark(slot, `${heightOf(slot.event) * 22}px`))}</div>
        {axis.stages.map(({ stage, slots, ...span }, index) => (
          <div key={stage} className={styles.track}>
            <span
              style={place(span)}
              data-state={index < logs.length ? 'done' : live && index === logs.length ? 'running' : 'ahead'}
            >
              {index < logs.length && slots.length === 0 && 'Nothing'}
            </span>
            {slots.map((slot) => mark(slot))}
          </div>
        ))}
        <div className={styles.head} style={{ left: `${head * 100}%` }} />
      </div>
    </div>
  );
}
