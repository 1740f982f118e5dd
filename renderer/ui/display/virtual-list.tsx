import { useVirtualizer } from '@tanstack/react-virtual';
import { clsx } from 'clsx';
import { type ComponentProps, type ReactNode, useCallback, useEffect, useEffectEvent, useRef } from 'react';
import styles from './virtual-list.module.css';

const OVERSCAN = 10;

interface VirtualListProps<Item> extends Omit<ComponentProps<'div'>, 'children' | 'ref'> {
  label: string;
  items: readonly Item[];
  keyOf: (item: Item) => string;
  /** A guess: rows are measured. */
  rowHeight: number;
  /** The row to keep in view. */
  activeIndex?: number;
  onEndReached?: () => void;
  children: (item: Item, index: number) => ReactNode;
}

/** Fills its flex parent. It is a list of list items; given another `role`, its rows bring their own. */
export function VirtualList<Item>({
  label,
  items,
  keyOf,
  rowHeight,
  activeIndex = -1,
  onEndReached,
  role = 'list',
  className,
  children,
  ...rest
}: VirtualListProps<Item>): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  // Heights are kept by key, so that they move with their rows when one is added above.
  const getItemKey = useCallback(
    (index: number) => {
      const item = items[index];
      return item === undefined ? index : keyOf(item);
    },
    [items, keyOf],
  );
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    getItemKey,
    overscan: OVERSCAN,
    useFlushSync: false,
  });
  const rows = virtualizer.getVirtualItems();
  const atEnd = rows.at(-1)?.index === items.length - 1;
  const reachEnd = useEffectEvent(() => onEndReached?.());

  useEffect(() => {
    if (atEnd) reachEnd();
  }, [atEnd, items.length]);

  useEffect(() => {
    if (activeIndex >= 0) virtualizer.scrollToIndex(activeIndex);
  }, [activeIndex, virtualizer]);

  return (
    <div ref={scroller} role={role} aria-label={label} className={clsx(styles.scroller, className)} {...rest}>
      <div role="presentation" className={styles.sizer} style={{ height: virtualizer.getTotalSize() }}>
        {rows.map(({ index, start }) => {
          const item = items[index];
          if (item === undefined) return null;
          return (
            <div
              key={keyOf(item)}
              ref={virtualizer.measureElement}
              data-index={index}
              role={role === 'list' ? 'listitem' : 'presentation'}
              className={styles.row}
              style={{ top: start }}
            >
              {children(item, index)}
            </div>
          );
        })}
      </div>
    </div>
  );
}
