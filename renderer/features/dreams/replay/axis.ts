import { type DreamEvent, type Stage, STAGES } from '#shared/api/dream.ts';

/** In shares of the timeline's width. */
interface Span {
  left: number;
  width: number;
}

export interface Slot extends Span {
  event: DreamEvent;
}

export interface Axis {
  stages: (Span & { stage: Stage; slots: Slot[] })[];
  /** One for each event, in order. */
  slots: Slot[];
}

const ROOM_WHEN_EMPTY = 2;

/**
 * The events of a stage share a time, so they are laid out by order.
 * A stage's width grows with the root of its count, or a hundred draws would squeeze out three findings.
 */
export function axisOf(events: readonly DreamEvent[]): Axis {
  const groups = STAGES.map((stage) => {
    const own = events.filter((event) => event.stage === stage);
    return { stage, own, room: ROOM_WHEN_EMPTY + Math.sqrt(own.length) };
  });
  const roomOf = (count: number): number => groups.slice(0, count).reduce((sum, { room }) => sum + room, 0);
  const stages = groups.map(({ stage, own, room }, order) => {
    const [left, width] = [roomOf(order) / roomOf(groups.length), room / roomOf(groups.length)];
    const step = width / own.length;
    return {
      stage,
      left,
      width,
      slots: own.map((event, index) => ({ event, left: left + index * step, width: step })),
    };
  });
  return { stages, slots: stages.flatMap(({ slots }) => slots) };
}

/** How many events have played when the playhead is at this share of the width. */
export function positionAt({ slots }: Axis, share: number): number {
  return slots.filter(({ left }) => left < share).length;
}

/** The positions at which a stage is complete. */
export function stageEnds(axis: Axis): number[] {
  return axis.stages.flatMap(({ slots }) => slots.slice(-1).map((slot) => axis.slots.indexOf(slot) + 1));
}
