import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useId, useRef } from 'react';
import type { Point } from '#shared/api/explore.ts';
import { useTheme } from '../../../ui/index.ts';
import styles from '../graph.module.css';
import type { Emphasis, Picture } from '../picture.ts';
import type { createScene, Gestures, Scene } from './scene.ts';

const ARROWS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

interface GraphCanvasProps extends Gestures {
  /** For Enter. */
  inspect: (id: string) => void;
  create: typeof createScene;
  picture: Picture;
  emphasis: Emphasis;
  scene: Scene | null;
  onScene: (scene: Scene | null) => void;
}

/** A step to the side costs this many steps ahead. */
const SIDEWAYS_COST = 2.5;

/** The point that an arrow key should move to. */
function nearestToward<Spot extends Point>(spots: readonly Spot[], from: Point, way: Point): Spot | undefined {
  const costed = spots.flatMap((spot) => {
    const [x, y] = [spot.x - from.x, spot.y - from.y];
    const ahead = x * way.x + y * way.y;
    return ahead > 0 ? { spot, cost: ahead + Math.abs(x * way.y - y * way.x) * SIDEWAYS_COST } : [];
  });
  return costed.sort((one, other) => one.cost - other.cost)[0]?.spot;
}

export function GraphCanvas({ create, picture, emphasis, scene, onScene, ...gestures }: GraphCanvasProps): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const helpId = useId();
  const theme = useTheme();
  const pick = useEffectEvent(gestures.pick);
  const open = useEffectEvent(gestures.open);
  const move = useEffectEvent(gestures.move);

  useEffect(() => {
    if (!host.current) return;
    const created = create(host.current, {
      pick: (id, adding) => pick(id, adding),
      open: (id) => open(id),
      move: (id, to) => move(id, to),
    });
    onScene(created);
    return () => {
      onScene(null);
      created.destroy();
    };
  }, [create, onScene]);

  const styledFor = useRef(theme);
  useEffect(() => {
    if (styledFor.current !== theme) scene?.restyle();
    styledFor.current = theme;
  }, [scene, theme]);
  useEffect(() => scene?.show(picture), [scene, picture]);
  useEffect(() => scene?.emphasise(emphasis), [scene, emphasis]);

  function onKeyDown(event: KeyboardEvent): void {
    const current = picture.marks.find(({ id }) => id === emphasis.selected.at(-1));
    const way = ARROWS[event.key];
    if (way && !event.altKey) {
      const next = current ? nearestToward(picture.marks, current, way) : picture.marks[0];
      if (next) {
        gestures.pick(next.id, event.shiftKey);
        scene?.reveal(next.id);
      }
    } else if (event.key === 'Enter' && current) gestures.inspect(current.id);
    else return;
    event.preventDefault();
  }

  return (
    <>
      <div
        ref={host}
        role="application"
        aria-label="Map of memory"
        aria-describedby={helpId}
        tabIndex={0}
        className={styles.canvas}
        onKeyDown={onKeyDown}
      />
      <p id={helpId} hidden>
        The arrow keys move between pages or memories, and with Shift add to the selection. Enter opens a page into its
        memories, and a memory in the inspector. P reads a page, F focuses, T traces and E expands. The outline lists
        all that is here.
      </p>
    </>
  );
}
