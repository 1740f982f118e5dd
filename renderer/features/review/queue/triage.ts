import type { UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';
import type { Output } from '#shared/api/index.ts';
import type { QueueFilter } from '#shared/api/review.ts';
import type { Proposal } from '#shared/proposal.ts';
import { toastError, useClient, useQuery } from '../../../ui/index.ts';
import { type Choice, type ChoiceOptions, useVerdicts } from './verdicts.ts';

export type Filter = Pick<QueueFilter, 'kind' | 'origin' | 'search' | 'batchId'>;

export interface Triage {
  list: UseQueryResult<Output<'proposals.list'>>;
  rows: Proposal[];
  total: number;
  active: Proposal | undefined;
  /** -1 for one that a link opened, and that is not among the rows. */
  index: number;
  selected: ReadonlySet<string>;
  loadMore: () => void;
  open: (id: string) => void;
  move: (by: number, options?: { extend: boolean }) => void;
  toggle: (id: string) => void;
  selectThrough: (id: string) => void;
  selectAll: () => void;
  clearSelection: () => void;
  /** On the selection, or on the open proposal alone. The next one opens at once. */
  choose: (choice: Choice, options: ChoiceOptions & { openOnly: boolean }) => void;
  undo: () => void;
}

const PAGE = 100;
const NONE: ReadonlySet<string> = new Set();

export function useTriage(filter: Filter, linkedId: string | undefined): Triage {
  const client = useClient();
  const [limit, setLimit] = useState(PAGE);
  const [cursor, setCursor] = useState({ id: linkedId, index: 0 });
  const filterKey = JSON.stringify(filter);
  const [selection, setSelection] = useState({ filterKey, ids: NONE });
  // What a filter has hidden must not be decided unseen.
  const selected = selection.filterKey === filterKey ? selection.ids : NONE;
  const select = (ids: Iterable<string>): void => setSelection({ filterKey, ids: new Set(ids) });
  const open = (id: string | undefined): void => setCursor((before) => ({ ...before, id }));

  const verdicts = useVerdicts(open);
  const list = useQuery('proposals.list', { ...filter, limit }, { keepPrevious: true });
  const linked = useQuery('proposals.show', { id: linkedId ?? '' }, { enabled: linkedId !== undefined });
  const loaded = list.data?.proposals ?? [];
  const rows = loaded.filter(({ id }) => !verdicts.leaving.has(id));
  const total = Math.max(rows.length, (list.data?.total ?? 0) - verdicts.leaving.size);

  const atLink = linkedId !== undefined && cursor.id === linkedId && !linked.isError;
  const active =
    rows.find(({ id }) => id === cursor.id) ?? (atLink ? linked.data?.proposal : (rows[cursor.index] ?? rows.at(-1)));
  const index = active ? rows.indexOf(active) : -1;
  // Pinned by id, so that a proposal which arrives above it never takes its place under the user's finger.
  if (active && index >= 0 && (cursor.id !== active.id || cursor.index !== index)) setCursor({ id: active.id, index });

  return {
    list,
    rows,
    total,
    active,
    index,
    selected,
    open,
    undo: verdicts.undo,
    loadMore() {
      if (loaded.length >= limit) setLimit(limit + PAGE);
    },
    move(by, { extend } = { extend: false }) {
      const next = rows[Math.min(Math.max(index + by, 0), rows.length - 1)];
      if (!next) return;
      open(next.id);
      if (extend) select([...selected, rows[index]?.id ?? next.id, next.id]);
    },
    toggle: (id) => select(selected.symmetricDifference(new Set([id]))),
    selectThrough(id) {
      const ends = [Math.max(index, 0), rows.findIndex((row) => row.id === id)];
      select([...selected, ...rows.slice(Math.min(...ends), Math.max(...ends) + 1).map((row) => row.id)]);
    },
    selectAll() {
      // The rows at once, so that a key pressed straight after does not fall on the open proposal alone.
      select(rows.map((row) => row.id));
      if (rows.length >= total) return;
      // The store may not have had the last few verdicts yet.
      client.call('proposals.ids', filter).then((ids) => select(new Set(ids).difference(verdicts.leaving)), toastError);
    },
    clearSelection: () => select([]),
    choose(choice, { openOnly, ...options }) {
      const ids = openOnly ? new Set(active?.state === 'pending' ? [active.id] : []) : selected;
      if (ids.size === 0) return;
      const stays = (row: Proposal): boolean => !ids.has(row.id);
      open((rows.slice(Math.max(index, 0)).find(stays) ?? rows.findLast(stays))?.id);
      select(selected.difference(ids));
      verdicts.choose([...ids], choice, options);
    },
  };
}
