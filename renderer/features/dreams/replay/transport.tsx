import { ChevronLeft, ChevronRight, Pause, Play, SkipBack, SkipForward } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton, Segmented, useHotkeys } from '../../../ui/index.ts';
import { type Axis, stageEnds } from './axis.ts';
import styles from './replay.module.css';
import type { Player } from './use-player.ts';

const SPEEDS = ['0.5', '1', '2', '4'].map((value) => ({ value, label: `${value}×` }));

interface TransportProps {
  axis: Axis;
  player: Player;
  /** While there is a trail, a step goes to its next event. */
  trail: ReadonlySet<number> | null;
  children: ReactNode;
}

export function Transport({ axis, player, trail, children }: TransportProps): ReactNode {
  const { position, playing, speed, seek, toggle, setSpeed } = player;
  const count = axis.slots.length;
  const steps = axis.slots.flatMap(({ event }, index) => (trail && !trail.has(event.id) ? [] : [index + 1]));
  const back = (stops: number[]) => (): void => seek(stops.findLast((stop) => stop < position) ?? 0);
  const on = (stops: number[]) => (): void => seek(stops.find((stop) => stop > position) ?? position);
  const stages = stageEnds(axis);
  useHotkeys({
    Space: toggle,
    ArrowLeft: back(steps),
    ArrowRight: on(steps),
    'Shift+ArrowLeft': back(stages),
    'Shift+ArrowRight': on(stages),
    Home: () => seek(0),
    End: () => seek(count),
  });

  return (
    <div role="group" aria-label="Playback" className={styles.transport}>
      <IconButton icon={SkipBack} repeats label="Previous stage" keys="Shift+ArrowLeft" onClick={back(stages)} />
      <IconButton icon={ChevronLeft} repeats label="Step back" keys="ArrowLeft" onClick={back(steps)} />
      <IconButton
        variant="secondary"
        icon={playing ? Pause : Play}
        label={playing ? 'Pause' : 'Play'}
        keys="Space"
        onClick={toggle}
      />
      <IconButton icon={ChevronRight} repeats label="Step forward" keys="ArrowRight" onClick={on(steps)} />
      <IconButton icon={SkipForward} repeats label="Next stage" keys="Shift+ArrowRight" onClick={on(stages)} />
      <span className={styles.counter}>
        {position} / {count}
      </span>
      <div className={styles.status}>{children}</div>
      <Segmented label="Speed" value={String(speed)} options={SPEEDS} onChange={(value) => setSpeed(Number(value))} />
    </div>
  );
}
