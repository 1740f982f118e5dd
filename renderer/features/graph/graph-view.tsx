import { useQuery as useCachedQuery, type UseQueryResult } from '@tanstack/react-query';
import { Minus, Plus, Scan } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import type { MapNode } from '#shared/api/explore.ts';
import { toFailure } from '#shared/errors.ts';
import {
  Callout,
  ErrorState,
  IconButton,
  Loaded,
  Loading,
  navigate,
  openInspector,
  pagePath,
  useAction,
  useHotkeys,
  useInspectedId,
  useQuery,
} from '../../ui/index.ts';
import { filtersIn, graphPath } from '../memory/index.ts';
import { isOfPages } from './atlas.ts';
import { GraphCanvas } from './canvas/graph-canvas.tsx';
import type { createScene, Scene } from './canvas/scene.ts';
import { EmptyMap, Missing } from './empty-map.tsx';
import { Footer } from './footer.tsx';
import styles from './graph.module.css';
import { Header } from './header.tsx';
import { startLayoutWorker } from './layout/off-thread.ts';
import { Legend } from './legend.tsx';
import { Outline } from './outline.tsx';
import { openingPath, SelectionCard } from './selection-card.tsx';
import { useExploration } from './use-exploration.ts';
import { usePicture } from './use-picture.ts';
import { useView } from './use-view.ts';

const ZOOM_STEP = 1.5;
/** Fewer make no map, and it opens on memories. */
const FEWEST_PAGES = 3;

function ZoomButtons({ scene }: { scene: Scene }): ReactNode {
  const zoomIn = (): void => scene.zoomBy(ZOOM_STEP);
  const zoomOut = (): void => scene.zoomBy(1 / ZOOM_STEP);
  const fit = (): void => scene.fit();
  useHotkeys({ '=': zoomIn, '-': zoomOut, '0': fit });
  return (
    <div className={styles.zoom}>
      <IconButton size="sm" icon={Plus} repeats label="Zoom in" keys="=" onClick={zoomIn} />
      <IconButton size="sm" icon={Minus} repeats label="Zoom out" keys="-" onClick={zoomOut} />
      <IconButton size="sm" icon={Scan} label="Fit to the window" keys="0" onClick={fit} />
    </div>
  );
}

/** Cytoscape is as large as the rest of the app, so it loads only here, while the engine is reading the map. */
function useSceneMaker(): UseQueryResult<typeof createScene> {
  return useCachedQuery({
    queryKey: ['cytoscape'],
    queryFn: async () => (await import('./canvas/scene.ts')).createScene,
  });
}

function Exploring({ pages }: { pages: number }): ReactNode {
  // It stays as it opened, so that pages which arrive in the background do not take the map from under the pointer.
  const [home] = useState<'pages' | 'overview'>(pages >= FEWEST_PAGES ? 'pages' : 'overview');
  const viewing = useView(pages === 0 ? 'overview' : home);
  const { view } = viewing;
  const { controls, adjust, expanded, setExpanded, query, current, found, searchError } = useExploration(view);
  const { picture, error, move, tidy } = usePicture(view, current, JSON.stringify([controls.filter, controls.limit]));
  const place = useAction('memory.place');
  const maker = useSceneMaker();
  const [scene, setScene] = useState<Scene | null>(null);
  const [picked, setPicked] = useState<string[]>([]);
  const [outlined, setOutlined] = useState(false);
  const inspectedId = useInspectedId();

  const emphasis = useMemo(() => {
    const shown = new Set([...(picture?.marks ?? []), ...(picture?.links ?? [])].map(({ id }) => id));
    return { selected: picked.filter((id) => shown.has(id)), lit: found };
  }, [picture, picked, found]);
  const nodeOf = (id: string): MapNode | undefined => picture?.nodes.find((node) => node.id === id);
  useHotkeys({ Escape: () => setPicked([]) }, { enabled: inspectedId === null && picked.length > 0 });

  function pick(id: string | null, adding: boolean): void {
    if (id === null) {
      setPicked([]);
      return;
    }
    const others = emphasis.selected.filter((other) => other !== id && nodeOf(other));
    if (adding && nodeOf(id)) {
      setPicked(picked.includes(id) ? others : [...others, id]);
      return;
    }
    setPicked([id]);
    if (inspectedId !== null && nodeOf(id)) openInspector(id);
  }

  function open(id: string): void {
    const node = nodeOf(id);
    if (node) navigate(openingPath(node));
    else navigate(view.kind === 'page' && view.id === id ? pagePath(id) : graphPath('page', id));
  }

  const inspect = (id: string): void => (nodeOf(id) ? openInspector(id) : open(id));

  /** Subjects give way to kept places, so those are dropped first. */
  async function regroup(): Promise<void> {
    if (view.kind === 'overview') {
      await place.run({ places: [], afresh: true });
      await query.refetch();
    }
    tidy();
  }

  function stage(): ReactNode {
    if (query.error && toFailure(query.error).code === 'not-found') return <Missing />;
    if (error) return <ErrorState error={error} onRetry={tidy} />;
    if (query.error && !current) return <ErrorState error={query.error} onRetry={query.refetch} />;
    if (maker.error) return <ErrorState error={maker.error} onRetry={maker.refetch} />;
    if (!picture || !maker.data) return <Loading label="Drawing the map…" />;
    if (picture.marks.length === 0)
      return (
        <EmptyMap
          narrowed={!isOfPages(view) && (filtersIn(controls.filter) > 0 || controls.asOf !== undefined)}
          onClear={() => adjust({ filter: {}, asOf: undefined })}
        />
      );
    return (
      <>
        <GraphCanvas
          {...{ picture, emphasis, scene, pick, open, inspect, move }}
          create={maker.data}
          onScene={setScene}
        />
        <SelectionCard
          picture={picture}
          selected={emphasis.selected}
          expanded={expanded}
          onExpand={setExpanded}
          onClear={() => setPicked([])}
        />
        <Legend picture={picture} />
        {scene && <ZoomButtons scene={scene} />}
      </>
    );
  }

  return (
    <>
      <Header
        {...{ viewing, controls, adjust, scene, outlined }}
        hasPages={pages > 0}
        pageName={view.kind === 'page' ? current?.pages[0]?.name : undefined}
        onOutline={setOutlined}
        onTidy={() => void regroup()}
        onSearchEnter={() => scene?.fit(found ?? undefined)}
      />
      {searchError && <Callout tone="danger">{toFailure(searchError).message}</Callout>}
      <div className={styles.panes}>
        {picture && outlined && (
          <Outline
            picture={picture}
            emphasis={emphasis}
            onPick={(id, adding) => {
              pick(id, adding);
              scene?.reveal(id);
            }}
          />
        )}
        <div className={styles.stage}>{stage()}</div>
      </div>
      {query.data && <Footer {...{ view, controls, adjust, found }} map={query.data} />}
    </>
  );
}

export function GraphView(): ReactNode {
  return <Loaded query={useQuery('pages.list', { limit: 1 })}>{({ total }) => <Exploring pages={total} />}</Loaded>;
}

/** So that the first visit to the graph does not wait for its code. */
export function preloadGraph(): void {
  startLayoutWorker();
  import('./canvas/scene.ts').catch((error: unknown) => console.warn('The graph was not preloaded.', error));
}
