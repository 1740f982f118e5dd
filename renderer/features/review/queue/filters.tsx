import { X } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { LIMITS } from '#shared/limits.ts';
import { ProposalKind, ProposalOrigin } from '#shared/proposal.ts';
import {
  Button,
  Checkbox,
  formatNumber,
  type Option,
  SearchField,
  Select,
  Toolbar,
  useHotkeys,
  useQuery,
} from '../../../ui/index.ts';
import { KINDS, ORIGINS } from '../labels.ts';
import { focusQueue } from './list.tsx';
import styles from './queue.module.css';
import type { Filter, Triage } from './triage.ts';

interface FacetProps<Value extends string> {
  label: string;
  all: string;
  value: Value | undefined;
  values: readonly Value[];
  counts: Partial<Record<Value, number>> | undefined;
  nameOf: (value: Value) => string;
  onChange: (value: Value | undefined) => void;
}

function Facet<Value extends string>({
  label,
  all,
  value,
  values,
  counts,
  nameOf,
  onChange,
}: FacetProps<Value>): ReactNode {
  const options: Option<Value | ''>[] = values
    .filter((one) => one === value || counts?.[one] !== undefined)
    .map((one) => ({
      value: one,
      label: (
        <>
          {nameOf(one)} <span className={styles.count}>{formatNumber(counts?.[one] ?? 0)}</span>
        </>
      ),
    }));
  return (
    <Select<Value | ''>
      quiet
      label={label}
      value={value ?? ''}
      options={[{ value: '', label: all }, ...options]}
      onChange={(next) => onChange(next === '' ? undefined : next)}
    />
  );
}

export function Filters({
  filter,
  onChange,
  triage,
}: {
  filter: Filter;
  onChange: (filter: Filter) => void;
  triage: Triage;
}): ReactNode {
  const counts = useQuery('proposals.counts', triage.filter, { keepPrevious: true }).data;
  const search = useRef<HTMLInputElement>(null);
  useHotkeys({ '/': () => search.current?.focus() });
  const { size } = triage.selected;
  return (
    <Toolbar className={styles.filters}>
      <Checkbox
        label="Select all"
        checked={size > 0 && size >= triage.total}
        indeterminate={size > 0 && size < triage.total}
        onChange={size > 0 ? triage.clearSelection : triage.selectAll}
      />
      <Facet
        label="Origin"
        all="Every origin"
        value={filter.origin}
        values={ProposalOrigin.options}
        counts={counts?.origins}
        nameOf={(origin) => ORIGINS[origin]}
        onChange={(origin) => onChange({ ...filter, origin })}
      />
      <Facet
        label="Kind"
        all="Every kind"
        value={filter.kind}
        values={ProposalKind.options}
        counts={counts?.kinds}
        nameOf={(kind) => KINDS[kind].label}
        onChange={(kind) => onChange({ ...filter, kind })}
      />
      {filter.batchId !== undefined && (
        <Button size="sm" icon={X} onClick={() => onChange({ ...filter, batchId: undefined })}>
          One import or dream
        </Button>
      )}
      <SearchField
        ref={search}
        label="Search proposals"
        className={styles.search}
        maxLength={LIMITS.nameChars}
        value={filter.search ?? ''}
        onChange={(words) => onChange({ ...filter, search: words })}
        onKeyDown={({ key }) => {
          if (key === 'Enter' || key === 'Escape') focusQueue();
        }}
      />
    </Toolbar>
  );
}
