import type { UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';
import type { Output } from '#shared/api/index.ts';
import type { QueueFilter } from '#shared/api/review.ts';
import type { Proposal } from '#shared/proposal.ts';
import { confirm, formatCount, toastError, useClient, useQuery } from '../../../ui/index.ts';
import { type Choice, type ChoiceOptions, useVerdicts } from './verdicts.ts';

export type Filter = Pick<QueueFilter, 'kind' | 'origin' | 'search' | 'batchId'>;

export interface Triage {
  /** As the list is asked for, with the search settled. */
  filter: Filter;
  list: UseQueryResult<Output<'proposals.list'>>;
  rows: Proposal[];
  total: number;
  active: Proposal | undefined;
  /** -1 for one that a link opened, and that is not among the rows. */
  index: number;
  /** Each as it was when it was selected, or last open. */
  selected: ReadonlyMap<string, Proposal>;
  /** As they were on screen when a verdict on them was refused. */
  refused: ReadonlyMap<string, Proposal>;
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
const NONE: Triage['selected'] = new Map();
const WARNINGS_SHOWN = 5;

/** Most of a selection has not been opened, so what approving it would also do is said here. */
function confirmWarnings(warned: readonly Proposal[]): Promise<boolean> {
  const lines = warned.slice(0, WARNINGS_SHOWN).map(({ text, warnings }) => `“${text}” — ${warnings.join(' ')}`);
  const more = warned.length > WARNINGS_SHOWN ? [`And ${formatCount(warned.length - WARNINGS_SHOWN, 'other')}.`] : [];
  return confirm({
    title: 'This also affects other memories',
    body: [...lines, ...more].join(' '),
    action: 'Approve all',
  });
}

export function useTriage(filter: Filter, linkedId: string | undefined): Triage {
  const client = useClient();
  const [limit, setLimit] = useState(PAGE);
  const [cursor, setCursor] = useState({ id: linkedId, index: 0 });
  const filterKey = JSON.stringify(filter);
  const [selection, setSelection] = useState({ filterKey, proposals: NONE });
  // What a filter has hidden must not be decided unseen.
  const selected = selection.filterKey === filterKey ? selection.proposals : NONE;
  const select = (proposals: readonly Proposal[]): void =>
    setSelection({ filterKey, proposals: new Map(proposals.map((proposal) => [proposal.id, proposal])) });
  const add = (proposals: readonly Proposal[]): void => select([...selected.values(), ...proposals]);
  const drop = (ids: ReadonlySet<string>): void => select([...selected.values()].filter(({ id }) => !ids.has(id)));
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
  if (active && (selected.get(active.id) ?? active).version !== active.version) add([active]);

  function decide(proposals: Proposal[], choice: Choice, options: ChoiceOptions): void {
    const ids = new Set(proposals.map(({ id }) => id));
    const stays = (row: Proposal): boolean => !ids.has(row.id);
    open((rows.slice(Math.max(index, 0)).find(stays) ?? rows.findLast(stays))?.id);
    drop(ids);
    verdicts.choose(proposals, choice, options);
  }

  return {
    filter,
    list,
    rows,
    total,
    active,
    index,
    selected,
    open,
    refused: verdicts.refused,
    undo: verdicts.undo,
    loadMore() {
      if (loaded.length >= limit) setLimit(limit + PAGE);
    },
    move(by, { extend } = { extend: false }) {
      const next = rows[Math.min(Math.max(index + by, 0), rows.length - 1)];
      if (!next) return;
      open(next.id);
      if (extend) add([rows[index] ?? next, next]);
    },
    toggle: (id) =>
      selected.has(id)
        ? drop(new Set([id]))
        : add([...rows, ...(active ? [active] : [])].filter((row) => row.id === id)),
    selectThrough(id) {
      const ends = [Math.max(index, 0), rows.findIndex((row) => row.id === id)];
      add(rows.slice(Math.min(...ends), Math.max(...ends) + 1));
    },
    selectAll() {
      // The rows at once, so that a key pressed straight after does not fall on the open proposal alone.
      select(rows);
      if (rows.length >= total) return;
      // The store may not have had the last few verdicts yet.
      client
        .call('proposals.list', filter)
        .then(({ proposals }) => select(proposals.filter(({ id }) => !verdicts.leaving.has(id))), toastError);
    },
    clearSelection: () => select([]),
    choose(choice, { openOnly, ...options }) {
      const proposals = openOnly ? (active?.state === 'pending' ? [active] : []) : [...selected.values()];
      const warned = openOnly || choice !== 'approve' ? [] : proposals.filter(({ warnings }) => warnings.length > 0);
      if (warned.length > 0) void confirmWarnings(warned).then((sure) => sure && decide(proposals, choice, options));
      else if (proposals.length > 0) decide(proposals, choice, options);
    },
  };
}
