import { useEffect, useState } from 'react';
import { SECOND } from '#shared/time.ts';
import type { Axis } from './axis.ts';

const WHOLE_REPLAY_MS = 18 * SECOND;
const LONGEST_EVENT_MS = 0.8 * SECOND;

export interface Player {
  /** How many events have played. The last of them is the current one. */
  position: number;
  playing: boolean;
  speed: number;
  setSpeed: (speed: number) => void;
  toggle: () => void;
  /** Pauses there. */
  seek: (position: number) => void;
}

/** A dream that is `live` goes on playing past its last event, and takes up each stage as it comes. */
export function usePlayer({ slots }: Axis, { live, autoplay }: { live: boolean; autoplay: boolean }): Player {
  const [wanted, setWanted] = useState(live || autoplay);
  const [played, setPlayed] = useState(wanted ? 0 : Infinity);
  const [speed, setSpeed] = useState(1);
  const position = Math.min(played, slots.length);
  const next = slots[position];
  const playing = wanted && (live || next !== undefined);
  const delayMs = playing && next ? Math.min(LONGEST_EVENT_MS, next.width * WHOLE_REPLAY_MS) / speed : null;

  useEffect(() => {
    if (delayMs === null) return;
    const timer = setTimeout(setPlayed, delayMs, position + 1);
    return () => clearTimeout(timer);
  }, [delayMs, position]);

  return {
    position,
    playing,
    speed,
    setSpeed,
    toggle() {
      setPlayed(playing || next || live ? position : 0);
      setWanted(!playing);
    },
    seek(to) {
      setWanted(false);
      setPlayed(Math.max(0, Math.min(to, slots.length)));
    },
  };
}
