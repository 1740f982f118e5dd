import { type ReactNode, useState } from 'react';
import type { BlockSummary, Health, Stats } from '#shared/api/explore.ts';
import { EdgeState, type Tier } from '#shared/memory.ts';
import { type Instant, isoDay, localUtcOffset } from '#shared/time.ts';
import {
  AreaChart,
  BarChart,
  formatMoney,
  formatNumber,
  Loaded,
  Section,
  Segmented,
  TIER_LABELS,
  useNow,
  useQuery,
} from '../../../ui/index.ts';
import { BlockRow } from '../block-row.tsx';
import { capitalise } from '../words.ts';
import styles from './health.module.css';

const SHORT_DAY = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });
const SPEND_DAYS = 30;
const CITED_SHOWN = 6;
const TIER_COLOURS: Record<Tier, string> = { ltm: 'var(--level-knowledge)', stm: 'var(--level-message)' };
const TIER_OPTIONS = (['ltm', 'stm'] as const).map((value) => ({ value, label: TIER_LABELS[value] }));
const EDGE_COLOURS: Record<EdgeState, string> = {
  proposed: 'var(--starlight)',
  approved: 'var(--success)',
  rejected: 'var(--text-faint)',
};

/** A chart each, since short-term memory is often a hundred times the larger. */
export function Growth({ tier, growth }: { tier: Tier; growth: Health['growth'] }): ReactNode {
  const values = growth.map((day) => day[tier]);
  const gained = (values.at(-1) ?? 0) - (values[0] ?? 0);
  const title = `${TIER_LABELS[tier]} entries`;
  return (
    <Section title={title} hint={`${formatNumber(gained)} more in ${growth.length} days`}>
      <AreaChart
        label={`${title} by day`}
        labels={growth.map(({ at }) => SHORT_DAY.format(at))}
        series={[{ name: TIER_LABELS[tier], colour: TIER_COLOURS[tier], values }]}
      />
    </Section>
  );
}

export function Weights({ weights }: Pick<Stats, 'weights'>): ReactNode {
  const [tier, setTier] = useState<Tier>(weights.some(({ ltm }) => ltm > 0) ? 'ltm' : 'stm');
  return (
    <Section
      title="Weights"
      hint="Faded on the left, strong on the right"
      actions={<Segmented label="Tier" value={tier} options={TIER_OPTIONS} onChange={setTier} />}
    >
      <BarChart
        label="Entries by weight"
        labels={weights.map(({ from, to }) => `${from.toFixed(1)}–${to.toFixed(1)}`)}
        series={[{ name: TIER_LABELS[tier], colour: TIER_COLOURS[tier], values: weights.map((bin) => bin[tier]) }]}
      />
    </Section>
  );
}

function daysUpTo(now: Instant): Instant[] {
  const today = new Date(now).getDate();
  return Array.from({ length: SPEND_DAYS }, (_, index) => new Date(now).setDate(today - SPEND_DAYS + 1 + index));
}

export function Spend(): ReactNode {
  const spend = useQuery('spend.summary', {});
  const days = daysUpTo(useNow());
  const hint =
    spend.data && `${formatMoney(spend.data.today.costUsd)} today, ${formatMoney(spend.data.month.costUsd)} this month`;
  return (
    <Section title="Spend" hint={hint}>
      <Loaded query={spend}>
        {({ byDay, budget }) => {
          const costs = new Map(byDay.map(({ day, costUsd }) => [day, costUsd]));
          const values = days.map((at) => costs.get(isoDay(at, localUtcOffset(at))) ?? 0);
          const name = `All model calls; background work ${budget.reached ? 'has reached' : 'stops at'} ${formatMoney(budget.limitUsd)} a day`;
          return (
            <BarChart
              label="Spend by day"
              labels={days.map((at) => SHORT_DAY.format(at))}
              series={[{ name, colour: 'var(--accent-solid)', values }]}
              format={formatMoney}
            />
          );
        }}
      </Loaded>
    </Section>
  );
}

export function MostCited({ blocks }: { blocks: BlockSummary[] }): ReactNode {
  return (
    <Section title="Most cited" hint={blocks.length > 0 ? 'What answers lean on' : 'No answer has cited a memory yet'}>
      <ol>
        {blocks.slice(0, CITED_SHOWN).map((block) => (
          <li key={block.id}>
            <BlockRow block={block}>{formatNumber(block.citations)}×</BlockRow>
          </li>
        ))}
      </ol>
    </Section>
  );
}

export function EdgeStates({ edges }: Pick<Stats, 'edges'>): ReactNode {
  const most = Math.max(1, ...Object.values(edges));
  return (
    <Section title="Edges" hint="How memories relate, by verdict">
      <ul className={styles.bars}>
        {EdgeState.options.map((state) => (
          <li key={state}>
            <span>{capitalise(state)}</span>
            <i style={{ width: `${(edges[state] / most) * 100}%`, background: EDGE_COLOURS[state] }} />
            <b>{formatNumber(edges[state])}</b>
          </li>
        ))}
      </ul>
    </Section>
  );
}
