import type { ReactNode } from 'react';
import { Section } from '../../../ui/index.ts';
import { Rows, SwitchRow, TypedRow } from '../controls/rows.tsx';
import type { PanelProps } from '../use-change.ts';

export function ThreadsPanel({ settings }: PanelProps): ReactNode {
  return (
    <Section title="Threads and the web" hint="A conversation can fork work that goes on beside it.">
      <Rows>
        <TypedRow
          settings={settings}
          name="maxThreads"
          label="Threads at once"
          hint="Any more wait their turn."
          unit="threads"
        />
        <SwitchRow
          settings={settings}
          name="web"
          label="Search and read the web"
          hint="Only with Claude, at extra cost. A search may hold words from your conversation."
        />
      </Rows>
    </Section>
  );
}
