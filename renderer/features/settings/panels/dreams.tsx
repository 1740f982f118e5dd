import type { ReactNode } from 'react';
import { Callout, Section } from '../../../ui/index.ts';
import { Rows, TypedRow } from '../controls/rows.tsx';
import type { PanelProps } from '../use-change.ts';

const STARTS = [
  { name: 'dreamThreshold', label: 'At a pressure of', hint: 'The lower it is, the more often they come.', unit: '' },
  { name: 'dreamEveryTurns', label: 'Or at the latest after', hint: 'However low the pressure is.', unit: 'turns' },
] as const;

const WAITS = [
  { name: 'dreamQuietMinutes', label: 'Quiet first', hint: 'Since Reverie last replied.', unit: 'minutes' },
  { name: 'dreamGapMinutes', label: 'Time between dreams', hint: 'At the least.', unit: 'minutes' },
  { name: 'dreamGapTurns', label: 'Turns between dreams', hint: 'At the least.', unit: 'turns' },
] as const;

export function DreamsPanel({ settings }: PanelProps): ReactNode {
  return (
    <>
      <Section
        title="When a dream starts"
        hint="A dream looks across conversations for patterns, duplicates and links. It can only propose."
      >
        {settings.capture === 'manual' && (
          <Callout>Memories are proposed only when you ask, so no dream starts by itself.</Callout>
        )}
        <Rows>
          {STARTS.map((row) => (
            <TypedRow key={row.name} settings={settings} {...row} />
          ))}
        </Rows>
      </Section>
      <Section title="What it waits for">
        <Rows>
          {WAITS.map((row) => (
            <TypedRow key={row.name} settings={settings} {...row} />
          ))}
        </Rows>
      </Section>
    </>
  );
}
