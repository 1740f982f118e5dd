import type { ReactNode } from 'react';
import type { Item } from '#shared/api/today.ts';
import { isoDay } from '#shared/time.ts';
import { Section, useNow } from '../../ui/index.ts';
import { itemRows } from './group.tsx';

/** A page's loops, with the actions that they have in Today. With none, it is not there at all. */
export function OpenLoops({ loops }: { loops: readonly Item[] }): ReactNode {
  const here = { day: isoDay(useNow()) };
  return (
    loops.length > 0 && (
      <Section title="Open loops">
        <ul>{itemRows(loops, here)}</ul>
      </Section>
    )
  );
}
