import { type ReactNode, useState } from 'react';
import type { Dream } from '#shared/api/dream.ts';
import { BarChart, formatMoney, formatNumber, Section, Segmented } from '../../../ui/index.ts';
import { SIGNALS } from './signals.ts';
import { FATES } from './tally.tsx';

type Measure = 'proposals' | 'pressure' | 'cost';

const DAY_AND_MONTH = new Intl.DateTimeFormat(undefined, { day: 'numeric', month: 'short' });

const SERIES: Record<Measure, { name: string; colour: string; read: (dream: Dream) => number }[]> = {
  proposals: FATES.map(({ fate, name, colour }) => ({
    name,
    colour,
    read: ({ candidates, edges }) => candidates[fate] + edges[fate],
  })),
  pressure: SIGNALS.map(({ signal, name, colour }) => ({
    name,
    colour,
    read: ({ pressure }) => pressure.signals[signal].share,
  })),
  cost: [{ name: 'Cost', colour: 'var(--accent)', read: ({ costUsd }) => costUsd }],
};

export function DreamChart({ dreams }: { dreams: readonly Dream[] }): ReactNode {
  const [measure, setMeasure] = useState<Measure>('proposals');
  const inOrder = dreams.toReversed();
  return (
    <Section
      title="Past dreams"
      actions={
        <Segmented<Measure>
          label="What the chart shows"
          value={measure}
          onChange={setMeasure}
          options={[
            { value: 'proposals', label: 'Proposals' },
            { value: 'pressure', label: 'Pressure' },
            { value: 'cost', label: 'Cost' },
          ]}
        />
      }
    >
      <BarChart
        label={`The ${measure} of each dream`}
        height={120}
        labels={inOrder.map(({ startedAt }) => DAY_AND_MONTH.format(startedAt))}
        series={SERIES[measure].map(({ name, colour, read }) => ({ name, colour, values: inOrder.map(read) }))}
        format={measure === 'cost' ? formatMoney : formatNumber}
      />
    </Section>
  );
}
