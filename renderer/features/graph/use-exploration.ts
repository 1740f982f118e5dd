import { type Dispatch, type SetStateAction, useMemo, useState } from 'react';
import { type BlockFilter, GRAPH_NODES, SEARCH_CHARS } from '#shared/api/explore.ts';
import type { Hit } from '#shared/api/recall.ts';
import type { Instant } from '#shared/time.ts';
import { useDebounced, useQuery } from '../../ui/index.ts';
import { type Atlas, isOfPages, type View } from './atlas.ts';
import { isWhole } from './picture.ts';
import { type AtlasQuery, useAtlas } from './use-atlas.ts';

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
  query: AtlasQuery;
  /** Missing while the map on screen is still that of the last question. */
  current: Atlas | undefined;
  /** The nodes that a search found, best first; null with no search. */
  found: ReadonlySet<string> | null;
  searchError: Error | null;
}

/** What the user has asked to see, and the engine's answer. */
export function useExploration(view: View): Exploration {
  const [controls, setControls] = useState<Controls>({
    search: '',
    filter: {},
    asOf: undefined,
    limit: GRAPH_NODES.usual,
  });
  const [expanded, setExpanded] = useState<string[]>([]);
  const place = isWhole(view) ? view.kind : `${view.kind} ${view.id}`;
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
  const query = useAtlas(view, { filter, asOf, limit, expanded, including });

  const named = useQuery(
    'pages.list',
    { search: cue.slice(0, SEARCH_CHARS) },
    { enabled: cue !== '' && isOfPages(view), keepPrevious: true },
  ).data?.pages;
  const { nodes, pages } = query.data ?? {};
  const found = useMemo(() => {
    const shownAs = (hit: Hit): string[] =>
      (nodes ?? [])
        .filter((node) => node.id === hit.id || (node.conversation && node.threadId === hit.threadId))
        .map(({ id }) => id);
    const sought = (pages ?? []).filter(({ id }) => named?.some((page) => page.id === id));
    return hits ? new Set([...sought.map(({ id }) => id), ...hits.flatMap(shownAs)]) : null;
  }, [hits, nodes, pages, named]);

  return {
    controls,
    adjust: (change) => setControls((before) => ({ ...before, ...change })),
    expanded,
    setExpanded,
    query,
    current: query.outdated ? undefined : query.data,
    found,
    searchError: cue === '' ? null : recalled.error,
  };
}
