import { clsx } from 'clsx';
import { Check, Quote } from 'lucide-react';
import { type KeyboardEvent, type MouseEvent, type ReactNode, useId, useState } from 'react';
import type { BlockSummary } from '#shared/api/explore.ts';
import {
  Badge,
  LevelIcon,
  LEVELS,
  openInspector,
  RelativeTime,
  useInspectedId,
  VirtualList,
} from '../../../ui/index.ts';
import { capitalise, speakerOf, STATUS_LABELS } from '../words.ts';
import styles from './library.module.css';

const ROW_HEIGHT = 36;
const STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  j: 1,
  k: -1,
  PageDown: 15,
  PageUp: -15,
  End: Infinity,
  Home: -Infinity,
};

function Cells({ block }: { block: BlockSummary }): ReactNode {
  const weight = `Weight ${block.weight.toFixed(2)}`;
  return (
    <>
      <LevelIcon level={block.level} tier={block.tier} />
      <span dir="auto" className={clsx('truncate', styles.preview)}>
        {block.preview}
      </span>
      {block.status !== 'active' && <Badge tone="warning">{STATUS_LABELS[block.status]}</Badge>}
      {block.scope !== null && <span className={clsx('truncate', styles.scope)}>{block.scope}</span>}
      <span className={clsx('truncate', styles.type)}>
        {block.level === 'message' ? speakerOf(block) : capitalise(block.type)}
      </span>
      <span className={styles.cited}>
        {block.citations > 0 && (
          <>
            <Quote size={10} role="img" aria-hidden={false} aria-label="Citations" />
            {block.citations}
          </>
        )}
      </span>
      <span role="img" aria-label={weight} title={weight} className={styles.weight}>
        <i style={{ width: `${block.weight * 100}%`, background: `var(${LEVELS[block.level].token})` }} />
      </span>
      <RelativeTime at={block.createdAt} className={styles.date} />
    </>
  );
}

interface BlockListProps {
  blocks: readonly BlockSummary[];
  total: number;
  selected: ReadonlySet<string>;
  onSelect: (ids: ReadonlySet<string>) => void;
  onSelectAll: () => void;
  onEndReached: () => void;
}

/** One stop for Tab: the arrows move, Enter inspects and Space selects. */
export function BlockList({ blocks, total, selected, onSelect, onSelectAll, onEndReached }: BlockListProps): ReactNode {
  const prefix = useId();
  const inspectedId = useInspectedId();
  const [place, setPlace] = useState(0);
  const active = Math.min(place, blocks.length - 1);
  const idsBetween = (one: number, other: number): string[] =>
    blocks.slice(Math.min(one, other), Math.max(one, other) + 1).map(({ id }) => id);
  const toggle = (id: string): void => onSelect(selected.symmetricDifference(new Set([id])));
  const extendTo = (index: number): void => onSelect(new Set([...selected, ...idsBetween(active, index)]));

  function moveTo(index: number, extend: boolean): void {
    setPlace(index);
    const block = blocks[index];
    if (extend) extendTo(index);
    else if (block && inspectedId !== null) openInspector(block.id);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const block = blocks[active];
    const step = STEPS[event.key];
    if (!block || event.altKey) return;
    if (event.metaKey || event.ctrlKey) {
      if (event.key !== 'a') return;
      onSelectAll();
    } else if (step !== undefined) moveTo(Math.max(0, Math.min(blocks.length - 1, active + step)), event.shiftKey);
    else if (event.key === 'Enter') openInspector(block.id);
    else if (event.key === ' ' || event.key === 'x') toggle(block.id);
    else if (event.key === 'Escape' && selected.size > 0) onSelect(new Set());
    else return;
    event.preventDefault();
  }

  function onClick(event: MouseEvent, id: string, index: number): void {
    const onTick = event.target instanceof Element && event.target.closest('[data-tick]') !== null;
    if (event.shiftKey) extendTo(index);
    else if (onTick || event.metaKey || event.ctrlKey) toggle(id);
    else openInspector(id);
    setPlace(index);
  }

  return (
    <VirtualList
      role="listbox"
      label="Memories"
      aria-multiselectable
      aria-activedescendant={`${prefix}${active}`}
      tabIndex={0}
      className={styles.list}
      items={blocks}
      keyOf={({ id }) => id}
      rowHeight={ROW_HEIGHT}
      activeIndex={active}
      onKeyDown={onKeyDown}
      onEndReached={onEndReached}
    >
      {(block, index) => (
        <div
          id={`${prefix}${index}`}
          role="option"
          aria-selected={selected.has(block.id)}
          aria-posinset={index + 1}
          aria-setsize={total}
          className={clsx(styles.row, index === active && styles.active, block.id === inspectedId && styles.inspected)}
          onClick={(event) => onClick(event, block.id, index)}
        >
          <span data-tick className={styles.tick}>
            <Check size={14} aria-hidden />
          </span>
          <Cells block={block} />
        </div>
      )}
    </VirtualList>
  );
}
