import { scaleLinear } from 'd3-scale';
import type { Run } from '#shared/api/threads.ts';
import { type Instant, SECOND } from '#shared/time.ts';

/** A longer silence is folded away; otherwise a few seconds of work in an hour would be a sliver. */
const SILENCE_MS = 3 * SECOND;
const SILENCE_SHARE = { each: 0.03, all: 0.3 };

interface Stretch {
  from: Instant;
  until: Instant;
}

export interface TimeAxis {
  /** From 0 at the first start to 1 at the last end. */
  place: (at: Instant) => number;
  /** The times in which something ran, oldest first. */
  stretches: Stretch[];
}

function busyStretches(runs: Run[], now: Instant): Stretch[] {
  const stretches: Stretch[] = [];
  for (const { startedAt, endedAt } of runs.toSorted((a, b) => a.startedAt - b.startedAt)) {
    const until = Math.max(endedAt ?? now, startedAt + 1);
    const last = stretches.at(-1);
    if (last && startedAt - last.until <= SILENCE_MS) last.until = Math.max(last.until, until);
    else stretches.push({ from: startedAt, until });
  }
  return stretches;
}

export function timeAxis(runs: Run[], now: Instant): TimeAxis {
  const stretches = busyStretches(runs, now);
  if (stretches.length === 0) return { place: () => 1, stretches };

  const busyMs = stretches.reduce((sum, { from, until }) => sum + until - from, 0);
  const silences = stretches.length - 1;
  const silence = Math.min(SILENCE_SHARE.each, SILENCE_SHARE.all / Math.max(silences, 1));
  const sharePerMs = (1 - silence * silences) / busyMs;
  const places: number[] = [];
  for (const { from, until } of stretches) {
    const start = (places.at(-1) ?? -silence) + silence;
    places.push(start, start + (until - from) * sharePerMs);
  }
  return {
    place: scaleLinear(
      stretches.flatMap(({ from, until }) => [from, until]),
      places,
    ).clamp(true),
    stretches,
  };
}
