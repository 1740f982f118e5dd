import { EyeOff, ListFilter } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { Link } from 'wouter';
import { SEARCH_CHARS } from '#shared/api/explore.ts';
import type { Input, Output } from '#shared/api/index.ts';
import type { PageSummary } from '#shared/api/pages.ts';
import { PageKind } from '#shared/proposal.ts';
import {
  Button,
  formatCount,
  formatNumber,
  IconButton,
  Menu,
  MenuItem,
  MenuSeparator,
  navigate,
  PAGE_KINDS,
  PageIcon,
  PageName,
  pagePath,
  SearchField,
  useHotkeys,
} from '../../ui/index.ts';
import styles from './pages.module.css';

export interface Listing {
  search: string;
  kind: PageKind | undefined;
  sort: NonNullable<Input<'pages.list'>['sort']>;
  hidden: boolean;
}

const SORTS = [
  ['size', 'Best known first'],
  ['recent', 'Most recent first'],
  ['name', 'By name'],
] as const;

export function inReadingOrder(pages: readonly PageSummary[]): PageSummary[] {
  return PageKind.options.flatMap((kind) => pages.filter((page) => page.kind === kind));
}

interface ContentsProps {
  found: Output<'pages.list'>;
  listing: Listing;
  /** What was found is for the words that are in the field. */
  settled: boolean;
  openId: string | undefined;
  onChange: (change: Partial<Listing>) => void;
  onMore: (() => void) | undefined;
}

function ListingMenu({ listing, onChange }: Pick<ContentsProps, 'listing' | 'onChange'>): ReactNode {
  const narrowed = listing.kind !== undefined || listing.hidden;
  return (
    <Menu trigger={<IconButton icon={ListFilter} label="Sort and filter" variant={narrowed ? 'secondary' : 'ghost'} />}>
      {SORTS.map(([sort, label]) => (
        <MenuItem key={sort} checked={listing.sort === sort} onSelect={() => onChange({ sort })}>
          {label}
        </MenuItem>
      ))}
      <MenuSeparator />
      {PageKind.options.map((kind) => (
        <MenuItem
          key={kind}
          icon={PAGE_KINDS[kind].icon}
          checked={listing.kind === kind}
          onSelect={() => onChange({ kind: listing.kind === kind ? undefined : kind })}
        >
          {PAGE_KINDS[kind].plural}
        </MenuItem>
      ))}
      <MenuSeparator />
      <MenuItem icon={EyeOff} checked={listing.hidden} onSelect={() => onChange({ hidden: !listing.hidden })}>
        Hidden pages
      </MenuItem>
    </Menu>
  );
}

function Entry({ page, isOpen }: { page: PageSummary; isOpen: boolean }): ReactNode {
  const item = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (isOpen) item.current?.scrollIntoView({ block: 'nearest' });
  }, [isOpen]);
  return (
    <li ref={item}>
      <Link
        href={pagePath(page.id)}
        aria-current={isOpen ? 'page' : undefined}
        tabIndex={isOpen ? 0 : -1}
        className={styles.entry}
      >
        <PageIcon kind={page.kind} />
        <PageName page={page} />
        {page.memories > 0 && (
          <small title={formatCount(page.memories, 'memory', 'memories')}>{formatNumber(page.memories)}</small>
        )}
      </Link>
    </li>
  );
}

/** The notebook's table of contents. Tab stops at the open page alone; J and K, or the arrows, turn to the others. */
export function Contents({ found, listing, settled, openId, onChange, onMore }: ContentsProps): ReactNode {
  const field = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLElement>(null);
  const pages = inReadingOrder(found.pages);
  const [first] = pages;
  // Enter may come before the answer to what was typed.
  const [entered, setEntered] = useState<{ search: string } | null>(null);
  const opened = useRef(entered);
  useEffect(() => {
    if (entered?.search !== listing.search || opened.current === entered || !settled || !first) return;
    opened.current = entered;
    navigate(pagePath(first.id));
    list.current?.focus();
  }, [entered, listing.search, settled, first]);

  function turn(by: number): void {
    const next = pages[pages.findIndex(({ id }) => id === openId) + by];
    if (next) navigate(pagePath(next.id));
  }
  useHotkeys({ '/': () => field.current?.select(), j: () => turn(1), k: () => turn(-1) });

  return (
    <div
      className={styles.contents}
      onKeyDown={(event) => {
        if (event.defaultPrevented || (event.key !== 'ArrowDown' && event.key !== 'ArrowUp')) return;
        event.preventDefault();
        turn(event.key === 'ArrowDown' ? 1 : -1);
      }}
    >
      <div className={styles.find}>
        <SearchField
          ref={field}
          label="Find a page"
          maxLength={SEARCH_CHARS}
          value={listing.search}
          onChange={(search) => onChange({ search })}
          onKeyDown={({ key, nativeEvent }) => {
            if (key === 'Enter' && !nativeEvent.isComposing) setEntered({ search: listing.search });
            if (key === 'Escape') list.current?.focus();
          }}
        />
        <ListingMenu listing={listing} onChange={onChange} />
      </div>
      <nav ref={list} aria-label={listing.hidden ? 'Hidden pages' : 'Pages'} tabIndex={0} className={styles.entries}>
        {[...Map.groupBy(pages, ({ kind }) => kind)].map(([kind, some]) => (
          <div key={kind}>
            <h2>
              {PAGE_KINDS[kind].plural}
              {listing.hidden && ', hidden'} <small>{formatNumber(found.kinds[kind] ?? some.length)}</small>
            </h2>
            <ul>
              {some.map((page) => (
                <Entry key={page.id} page={page} isOpen={page.id === openId} />
              ))}
            </ul>
          </div>
        ))}
        {pages.length === 0 && <p role="status">No {listing.hidden && 'hidden '}page matches.</p>}
        {pages.length < found.total &&
          (onMore ? (
            <Button size="sm" variant="ghost" onClick={onMore}>
              Show more
            </Button>
          ) : (
            <p>Search to find the other {formatNumber(found.total - pages.length)}.</p>
          ))}
      </nav>
    </div>
  );
}
