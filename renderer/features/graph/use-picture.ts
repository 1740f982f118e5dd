import { useEffect, useEffectEvent, useRef, useState } from 'react';
import type { Point } from '#shared/api/explore.ts';
import { toastError, useClient } from '../../ui/index.ts';
import type { Atlas, Link, View } from './atlas.ts';
import { arrangeOffThread, startLayoutWorker } from './layout/off-thread.ts';
import type { Places, Plan } from './layout/plan.ts';
import { isTree, type Mark, marksOf, type Picture } from './picture.ts';

interface Layout {
  picture: Picture | undefined;
  error: Error | null;
  /** Keeps a node where it was dropped. */
  move: (id: string, to: Point) => void;
  /** Lays everything out afresh. */
  tidy: () => void;
}

/** Around a page, and each memory of an open one, for its words. */
const PAGE_MARGIN = 36;

type Unplaced = Omit<Mark, keyof Point>;

/** With the level, so that what is promoted to core is placed again. */
function keyOf({ id, level }: Unplaced): string {
  return `${level} ${id}`;
}

function planOf(kind: View['kind'], marks: Unplaced[], links: Link[], pinOf: (mark: Unplaced) => Point | null): Plan {
  return {
    kind,
    nodes: marks.map((mark) => ({
      id: mark.id,
      core: mark.level === 'core',
      leaf: mark.level === 'message',
      room: mark.level === 'page' || kind === 'page' ? mark.diameter / 2 + PAGE_MARGIN : undefined,
      subject: mark.subject,
      pinned: pinOf(mark),
    })),
    links: links.map(({ fromId, toId, type }) => ({ fromId, toId, source: type === 'source' })),
  };
}

async function placesFor(plan: Plan): Promise<Places> {
  const pins = plan.nodes.flatMap(({ id, pinned }): [string, Point][] => (pinned ? [[id, pinned]] : []));
  return pins.length === plan.nodes.length ? new Map(pins) : arrangeOffThread(plan);
}

/** Gives a place to what has none, and moves nothing else. The overview's places are kept in the store. */
export function usePicture(view: View, map: Atlas | undefined, lens: string): Layout {
  const client = useClient();
  const [picture, setPicture] = useState<Picture>();
  const [error, setError] = useState<Error | null>(null);
  const [tidied, setTidied] = useState(0);
  const known = useRef({ view: '', tidied, places: new Map<string, Point>() });
  const viewKey = JSON.stringify(view);

  function keep(marks: Mark[], { nodes }: Pick<Atlas, 'nodes'>, afresh: boolean): void {
    for (const { x, y, ...mark } of marks) known.current.places.set(keyOf(mark), { x, y });
    const residents = new Set(nodes.filter(({ depth }) => depth === 0).map(({ id }) => id));
    const places = marks.filter(({ id }) => residents.has(id)).map(({ id, x, y }) => ({ id, x, y }));
    if (view.kind === 'overview' && places.length > 0)
      client.call('memory.place', { places, afresh }).catch(toastError);
  }

  const layOut = useEffectEvent(async (shown: Atlas, signal: AbortSignal): Promise<Picture | null> => {
    const { nodes, pages, links } = shown;
    const afresh = known.current.tidied !== tidied;
    const places = afresh || known.current.view !== viewKey ? new Map<string, Point>() : known.current.places;
    const saved = new Map(nodes.map(({ id, position }) => [id, position]));
    const pinOf = (mark: Unplaced): Point | null =>
      afresh || isTree(view.kind) ? null : (places.get(keyOf(mark)) ?? saved.get(mark.id) ?? null);
    const unplaced = marksOf(shown);
    const found = await placesFor(planOf(view.kind, unplaced, links, pinOf));
    if (signal.aborted) return null;
    const marks = unplaced.map((mark) => ({ ...mark, x: 0, y: 0, ...found.get(mark.id) }));
    known.current = { view: viewKey, tidied, places };
    keep(
      marks.filter((mark) => pinOf(mark) === null),
      shown,
      afresh,
    );
    return { kind: view.kind, framing: `${viewKey} ${lens} ${tidied}`, marks, nodes, pages, links };
  });

  useEffect(() => {
    startLayoutWorker();
    if (!map) return;
    const run = new AbortController();
    layOut(map, run.signal).then((laidOut) => {
      if (!laidOut) return;
      setPicture(laidOut);
      setError(null);
    }, setError);
    return () => run.abort();
  }, [map, viewKey, lens, tidied]);

  return {
    picture,
    error,
    tidy: () => setTidied(tidied + 1),
    move(id, to) {
      if (!picture) return;
      const marks = picture.marks.map((mark) => (mark.id === id ? { ...mark, ...to } : mark));
      keep(
        marks.filter((mark) => mark.id === id),
        picture,
        false,
      );
      setPicture({ ...picture, marks });
    },
  };
}
