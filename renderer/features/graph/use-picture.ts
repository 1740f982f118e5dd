import { useEffect, useEffectEvent, useRef, useState } from 'react';
import type { MapNode, MapView, MemoryMap, Point } from '#shared/api/explore.ts';
import { toastError, useClient } from '../../ui/index.ts';
import { arrangeOffThread, startLayoutWorker } from './layout/off-thread.ts';
import type { Places, Plan } from './layout/plan.ts';
import { isTree, type Picture, type PlacedNode } from './picture.ts';

interface Layout {
  picture: Picture | undefined;
  error: Error | null;
  /** Keeps a node where it was dropped. */
  move: (id: string, to: Point) => void;
  /** Lays everything out afresh. */
  tidy: () => void;
}

/** With the level, so that what is promoted to core is placed again. */
function keyOf({ id, level }: MapNode): string {
  return `${level} ${id}`;
}

function planOf(kind: MapView['kind'], map: MemoryMap, pinOf: (node: MapNode) => Point | null): Plan {
  return {
    kind,
    nodes: map.nodes.map((node) => ({
      id: node.id,
      core: node.level === 'core',
      leaf: node.level === 'message',
      subject: node.subject,
      pinned: pinOf(node),
    })),
    links: map.links.map(({ fromId, toId, type }) => ({ fromId, toId, source: type === 'source' })),
  };
}

async function placesFor(plan: Plan): Promise<Places> {
  const pins = plan.nodes.flatMap(({ id, pinned }): [string, Point][] => (pinned ? [[id, pinned]] : []));
  return pins.length === plan.nodes.length ? new Map(pins) : arrangeOffThread(plan);
}

/** Gives a place to what has none, and moves nothing else. The overview's places are kept in the store. */
export function usePicture(view: MapView, map: MemoryMap | undefined, lens: string): Layout {
  const client = useClient();
  const [picture, setPicture] = useState<Picture>();
  const [error, setError] = useState<Error | null>(null);
  const [tidied, setTidied] = useState(0);
  const known = useRef({ view: '', tidied, places: new Map<string, Point>() });
  const viewKey = JSON.stringify(view);

  function keep(nodes: PlacedNode[], afresh: boolean): void {
    for (const { x, y, ...node } of nodes) known.current.places.set(keyOf(node), { x, y });
    const places = nodes.filter(({ depth }) => depth === 0).map(({ id, x, y }) => ({ id, x, y }));
    if (view.kind === 'overview' && places.length > 0)
      client.call('memory.place', { places, afresh }).catch(toastError);
  }

  const layOut = useEffectEvent(async (shown: MemoryMap, signal: AbortSignal): Promise<Picture | null> => {
    const afresh = known.current.tidied !== tidied;
    const places = afresh || known.current.view !== viewKey ? new Map<string, Point>() : known.current.places;
    const pinOf = (node: MapNode): Point | null =>
      afresh || isTree(view.kind) ? null : (places.get(keyOf(node)) ?? node.position);
    const found = await placesFor(planOf(view.kind, shown, pinOf));
    if (signal.aborted) return null;
    const nodes = shown.nodes.map((node) => ({ ...node, x: 0, y: 0, ...found.get(node.id) }));
    known.current = { view: viewKey, tidied, places };
    keep(
      nodes.filter((node) => pinOf(node) === null),
      afresh,
    );
    return { kind: view.kind, framing: `${viewKey} ${lens} ${tidied}`, nodes, links: shown.links };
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
      const nodes = picture.nodes.map((node) => (node.id === id ? { ...node, ...to } : node));
      keep(
        nodes.filter((node) => node.id === id),
        false,
      );
      setPicture({ ...picture, nodes });
    },
  };
}
