import { ArrowLeft, ArrowRight, ChevronRight, Ellipsis, ImageDown, PanelLeft, Sparkles, Unlink } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { Link } from 'wouter';
import { MOST_DEPTH } from '#shared/api/explore.ts';
import { LIMITS } from '#shared/limits.ts';
import {
  confirm,
  IconButton,
  Menu,
  MenuItem,
  navigate,
  PageHeader,
  saveFile,
  SearchField,
  Segmented,
  Slider,
  toastError,
  useHotkeys,
} from '../../ui/index.ts';
import { FilterMenu } from '../memory/index.ts';
import { isOfPages } from './atlas.ts';
import type { Scene } from './canvas/scene.ts';
import styles from './graph.module.css';
import { isTree, isWhole } from './picture.ts';
import type { Controls } from './use-exploration.ts';
import type { Viewing } from './use-view.ts';

const VIEW_NAMES = { page: 'Page', focus: 'Focus', trace: 'Trace', conversation: 'Episode tree' };
const WHOLES = [
  { value: 'pages', label: 'Pages' },
  { value: 'memories', label: 'Memories' },
] as const;

function savePng(canvas: HTMLCanvasElement): void {
  canvas.toBlob((image) => {
    if (!image) {
      toastError(new Error('The picture could not be made. Try a smaller window.'));
      return;
    }
    saveFile('reverie-map.png', image);
  });
}

interface HeaderProps {
  viewing: Viewing;
  controls: Controls;
  adjust: (change: Partial<Controls>) => void;
  scene: Scene | null;
  outlined: boolean;
  hasPages: boolean;
  /** Of the page that is open. */
  pageName: string | undefined;
  onOutline: (outlined: boolean) => void;
  onTidy: () => void;
  onSearchEnter: () => void;
}

export function Header({
  viewing,
  controls,
  adjust,
  scene,
  outlined,
  hasPages,
  pageName,
  ...on
}: HeaderProps): ReactNode {
  const { view, setDepth, back, forward } = viewing;
  const { search, filter } = controls;
  const field = useRef<HTMLInputElement>(null);
  useHotkeys({
    '/': () => field.current?.focus(),
    '[': () => back?.(),
    ']': () => forward?.(),
    o: () => on.onOutline(!outlined),
  });

  async function tidy(): Promise<void> {
    const body = 'Every memory gets a new place, including those that you have moved.';
    if (view.kind !== 'overview' || (await confirm({ title: 'Lay the map out afresh?', body, action: 'Tidy' })))
      on.onTidy();
  }

  const actions = (
    <>
      <SearchField
        ref={field}
        label="Search the map"
        value={search}
        maxLength={LIMITS.cueChars}
        className={styles.search}
        onChange={(typed) => adjust({ search: typed })}
        onKeyDown={({ key }) => {
          if (key === 'Enter') on.onSearchEnter();
        }}
      />
      {!isTree(view.kind) && !isOfPages(view) && (
        <FilterMenu filter={filter} onChange={(next) => adjust({ filter: next })} />
      )}
      <IconButton
        icon={PanelLeft}
        label="Outline"
        keys="o"
        aria-pressed={outlined}
        onClick={() => on.onOutline(!outlined)}
      />
      <Menu trigger={<IconButton icon={Ellipsis} label="More" />}>
        {view.kind === 'overview' && (
          <MenuItem
            icon={Unlink}
            checked={filter.edges === 'none'}
            onSelect={() => adjust({ filter: { ...filter, edges: filter.edges === 'none' ? undefined : 'none' } })}
          >
            Show orphans
          </MenuItem>
        )}
        <MenuItem icon={Sparkles} disabled={!scene} onSelect={() => void tidy()}>
          Tidy the layout
        </MenuItem>
        <MenuItem icon={ImageDown} disabled={!scene} onSelect={() => scene && savePng(scene.capture())}>
          Save as PNG
        </MenuItem>
      </Menu>
    </>
  );

  return (
    <PageHeader
      title={
        isWhole(view) ? (
          'Graph'
        ) : (
          <span className={styles.crumbs}>
            <Link href="/graph">Graph</Link>
            <ChevronRight size={13} aria-hidden />
            <span className="truncate">{pageName ?? VIEW_NAMES[view.kind]}</span>
          </span>
        )
      }
      actions={actions}
    >
      {isWhole(view) && (hasPages || view.kind === 'pages') && (
        <Segmented
          label="Map of"
          value={view.kind === 'pages' ? 'pages' : 'memories'}
          options={WHOLES}
          onChange={(whole) => navigate(`/graph/${whole}`)}
        />
      )}
      <span className={styles.steps}>
        <IconButton size="sm" icon={ArrowLeft} label="Back" keys="[" disabled={!back} onClick={back} />
        <IconButton size="sm" icon={ArrowRight} label="Forward" keys="]" disabled={!forward} onClick={forward} />
      </span>
      {view.kind === 'focus' && (
        <span className={styles.depth}>
          Depth {view.depth}
          <Slider label="Depth" value={view.depth} min={1} max={MOST_DEPTH} onChange={setDepth} />
        </span>
      )}
    </PageHeader>
  );
}
