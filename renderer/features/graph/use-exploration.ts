import { type Dispatch, type SetStateAction, useMemo, useState } from 'react';
import { type BlockFilter, GRAPH_NODES, type MapView, type MemoryMap } from '#shared/api/explore.ts';
import type { Hit } from '#shared/api/recall.ts';
import type { Instant } from '#shared/time.ts';
import { useDebounced, useQuery } from '../../ui/index.ts';

const HITS = 15;
const NO_HITS: Hit[] = [];

export interface Controls {
  search: string;
  filter: BlockFilter;
  asOf: Instant | undefined;
  limit: number;
}

interface Exploration {
  controls: Controls;
  adjust: (change: Partial<Controls>) => void;
  expanded: string[];
  setExpanded: Dispatch<SetStateAction<string[]>>;
  query: { data: MemoryMap | undefined; error: Error | null; refetch: () => Promise<unknown> };
  /** Missing while the map on screen is still that of the last question. */
  current: MemoryMap | undefined;
  /** The nodes that a search found, best first; null with no search. */
  found: ReadonlySet<string> | null;
  searchError: Error | null;
}

/** What the user has asked to see, and the engine's answer. */
export function useExploration(view: MapView): Exploration {
  const [controls, setControls] = useState<Controls>({
    search: '',
    filter: {},
    asOf: undefined,
    limit: GRAPH_NODES.usual,
  });
  const [expanded, setExpanded] = useState<string[]>([]);
  const place = view.kind === 'overview' ? '' : `${view.kind} ${view.id}`;
  const [expandedIn, setExpandedIn] = useState(place);
  if (expandedIn !== place) {
    setExpandedIn(place);
    setExpanded([]);
  }

  const { filter, limit } = controls;
  const cue = useDebounced(controls.search.trim(), 250);
  const asOf = useDebounced(controls.asOf, 60);
  const recalled = useQuery(
    'recall.search',
    { cue, k: HITS, level: filter.level, tier: filter.tier, scope: filter.scope ?? undefined, asOf },
    { enabled: cue !== '', keepPrevious: true },
  );
  const hits = cue === '' ? undefined : (recalled.data?.hits ?? (recalled.error ? NO_HITS : undefined));
  const including = hits?.map(({ id }) => id);
  const query = useQuery('memory.map', { view, filter, asOf, limit, expanded, including }, { keepPrevious: true });

  const nodes = query.data?.nodes;
  const found = useMemo(() => {
    const shownAs = (hit: Hit): string[] =>
      (nodes ?? [])
        .filter((node) => node.id === hit.id || (node.conversation && node.threadId === hit.threadId))
        .map(({ id }) => id);
    return hits ? new Set(hits.flatMap(shownAs)) : null;
  }, [hits, nodes]);

  return {
    controls,
    adjust: (change) => setControls((before) => ({ ...before, ...change })),
    expanded,
    setExpanded,
    query,
    current: query.isPlaceholderData ? undefined : query.data,
    found,
    searchError: cue === '' ? null : recalled.error,
  };
}
