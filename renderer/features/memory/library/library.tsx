import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import { ArrowDownWideNarrow, Library as LibraryIcon, SearchX } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { type BlockFilter, type BlockSummary, type ListSort, SEARCH_CHARS } from '#shared/api/explore.ts';
import { LIMITS } from '#shared/limits.ts';
import {
  Button,
  EmptyState,
  formatCount,
  formatNumber,
  Loaded,
  type Option,
  SearchField,
  Segmented,
  Select,
  toast,
  toastError,
  Toolbar,
  useClient,
  useDebounced,
  useHotkeys,
  WaysToBegin,
} from '../../../ui/index.ts';
import { FilterMenu, filtersIn } from '../filter-menu.tsx';
import { BlockList } from './block-list.tsx';
import { BulkActions } from './bulk-actions.tsx';
import styles from './library.module.css';

const PAGE = 200;
const SORTS: Option<ListSort>[] = [
  { value: 'level', label: 'Core first' },
  { value: 'newest', label: 'Newest' },
  { value: 'oldest', label: 'Oldest' },
  { value: 'strongest', label: 'Strongest' },
  { value: 'weakest', label: 'Weakest' },
  { value: 'cited', label: 'Most cited' },
];
const SHELVES: Option<'current' | 'retired'>[] = [
  { value: 'current', label: 'Current' },
  { value: 'retired', label: 'Retired', hint: 'Superseded, pruned or archived' },
];

function Nothing({ narrowed, onClear }: { narrowed: boolean; onClear: () => void }): ReactNode {
  return narrowed ? (
    <EmptyState icon={SearchX} title="Nothing matches" actions={<Button onClick={onClear}>Show everything</Button>}>
      The library looks for the exact words. The recall bench also searches by meaning.
    </EmptyState>
  ) : (
    <EmptyState icon={LibraryIcon} title="Nothing is remembered yet" actions={<WaysToBegin />}>
      Every message, summary and memory will be listed here.
    </EmptyState>
  );
}

export function Library(): ReactNode {
  const client = useClient();
  const field = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState('');
  const [filter, setFilter] = useState<BlockFilter>({});
  const [sort, setSort] = useState<ListSort>('level');
  const [retired, setRetired] = useState(false);
  const [selected, setSelected] = useState<ReadonlySet<string>>(new Set());
  const search = useDebounced(typed.trim());
  const input = { search, filter, sort, retired };
  const pages = useInfiniteQuery({
    queryKey: ['memory.list', input, 'pages'],
    queryFn: ({ pageParam, signal }) =>
      client.call('memory.list', { ...input, offset: pageParam, limit: PAGE }, signal),
    initialPageParam: 0,
    getNextPageParam: ({ total }, _, offset) => (offset + PAGE < total ? offset + PAGE : null),
    placeholderData: keepPreviousData,
  });
  // A block that arrives between two pages pushes another onto both.
  const listed = pages.data?.pages.flatMap((page) =>
    page.blocks.map((block): [string, BlockSummary] => [block.id, block]),
  );
  const blocks = [...new Map(listed).values()];
  const total = pages.data?.pages[0]?.total;
  // Apart from the pages, which are all read again at each change.
  const [unseen, setUnseen] = useState<{ of: string; blocks: BlockSummary[] }>();
  const inputKey = JSON.stringify(input);
  const known = unseen?.of === inputKey ? [...unseen.blocks, ...blocks] : blocks;
  const chosen = [...new Map(known.map((block) => [block.id, block])).values()].filter(({ id }) => selected.has(id));
  useHotkeys({ '/': () => field.current?.focus() });

  async function selectAll(): Promise<void> {
    const rest: BlockSummary[] = [];
    for (let offset = blocks.length; offset < Math.min(total ?? 0, LIMITS.idsPerCall); offset += PAGE)
      rest.push(...(await client.call('memory.list', { ...input, offset, limit: PAGE })).blocks);
    setUnseen({ of: inputKey, blocks: rest });
    setSelected(new Set([...blocks, ...rest].slice(0, LIMITS.idsPerCall).map(({ id }) => id)));
    if ((total ?? 0) > LIMITS.idsPerCall)
      toast(`The first ${formatNumber(LIMITS.idsPerCall)} are selected`, { body: 'No more can be changed at once.' });
  }

  function clear(): void {
    setTyped('');
    setFilter({});
    setRetired(false);
  }

  return (
    <>
      <Toolbar>
        <SearchField
          ref={field}
          label="Search the library"
          value={typed}
          maxLength={SEARCH_CHARS}
          className={styles.search}
          onChange={setTyped}
        />
        <FilterMenu filter={filter} onChange={setFilter} />
        <Select quiet icon={ArrowDownWideNarrow} label="Sort" value={sort} options={SORTS} onChange={setSort} />
        <span role="status" className={styles.count}>
          {total !== undefined && formatCount(total, 'entry', 'entries')}
        </span>
        <Segmented
          label="Show"
          value={retired ? 'retired' : 'current'}
          options={SHELVES}
          onChange={(shelf) => setRetired(shelf === 'retired')}
        />
      </Toolbar>
      <Loaded query={pages}>
        {() =>
          blocks.length === 0 ? (
            <Nothing narrowed={search !== '' || retired || filtersIn(filter) > 0} onClear={clear} />
          ) : (
            <BlockList
              key={inputKey}
              blocks={blocks}
              total={total ?? 0}
              selected={selected}
              onSelect={setSelected}
              onSelectAll={() => void selectAll().catch(toastError)}
              onEndReached={() => {
                if (pages.hasNextPage) void pages.fetchNextPage();
              }}
            />
          )
        }
      </Loaded>
      {chosen.length > 0 && <BulkActions blocks={chosen} onClear={() => setSelected(new Set())} />}
    </>
  );
}
