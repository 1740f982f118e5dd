import { ListFilter } from 'lucide-react';
import type { ReactNode } from 'react';
import type { BlockFilter } from '#shared/api/explore.ts';
import { BlockType, Level, Tier } from '#shared/memory.ts';
import { Button, LEVELS, Popover, Select, TIER_LABELS, useQuery } from '../../ui/index.ts';
import styles from './memory.module.css';
import { capitalise } from './words.ts';

const EDGE_CHOICES: [BlockFilter['edges'], string][] = [
  ['proposed', 'Proposed'],
  ['approved', 'Approved'],
  ['rejected', 'Rejected'],
  ['none', 'None: orphans'],
];

interface ChoiceProps<Value> {
  label: string;
  value: Value | undefined;
  choices: [Value | undefined, string][];
  onChange: (value: Value | undefined) => void;
}

/** By place in the list, since a project may have any name, "Any" among them. */
function Choice<Value>({ label, value, choices, onChange }: ChoiceProps<Value>): ReactNode {
  const all: typeof choices = [[undefined, 'Any'], ...choices];
  const chosen = all.findIndex(([choice]) => choice === value);
  return (
    <>
      <span>{label}</span>
      <Select
        label={label}
        value={Math.max(0, chosen)}
        options={all.map(([, name], index) => ({ value: index, label: name }))}
        onChange={(index) => onChange(all[index]?.[0])}
      />
    </>
  );
}

export function filtersIn(filter: BlockFilter): number {
  return Object.values<unknown>(filter).filter((value) => value !== undefined).length;
}

export function FilterMenu({
  filter,
  onChange,
}: {
  filter: BlockFilter;
  onChange: (filter: BlockFilter) => void;
}): ReactNode {
  const scopes = useQuery('memory.scopes', {}).data ?? [];
  const count = filtersIn(filter);
  const field = <Key extends keyof BlockFilter>(
    key: Key,
  ): Pick<ChoiceProps<BlockFilter[Key]>, 'value' | 'onChange'> => ({
    value: filter[key],
    onChange: (value) => onChange({ ...filter, [key]: value }),
  });
  return (
    <Popover
      label="Filters"
      trigger={
        <Button variant={count > 0 ? 'secondary' : 'ghost'} icon={ListFilter}>
          {count > 0 ? `Filter · ${count}` : 'Filter'}
        </Button>
      }
    >
      <div className={styles.filters}>
        <Choice
          label="Level"
          choices={Level.options.toReversed().map((level) => [level, LEVELS[level].label])}
          {...field('level')}
        />
        <Choice label="Tier" choices={Tier.options.map((tier) => [tier, TIER_LABELS[tier]])} {...field('tier')} />
        <Choice
          label="Type"
          choices={BlockType.options.toReversed().map((type) => [type, capitalise(type)])}
          {...field('type')}
        />
        <Choice
          label="Scope"
          choices={[[null, 'Everywhere'], ...scopes.map((scope): [string, string] => [scope, scope])]}
          {...field('scope')}
        />
        <Choice label="Edges" choices={EDGE_CHOICES} {...field('edges')} />
        <Button size="sm" variant="ghost" disabled={count === 0} onClick={() => onChange({})}>
          Clear filters
        </Button>
      </div>
    </Popover>
  );
}
