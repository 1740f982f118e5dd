import type { ReactNode } from 'react';
import { isoDay } from '#shared/time.ts';
import { Section, useNow, useQuery } from '../../ui/index.ts';
import { itemRows } from './group.tsx';
import { REFRESH } from './use-items.ts';

/** The open loops whose wording or quote holds any of these names. With none, it is not there at all. */
export function OpenLoops({ names }: { names: string[] }): ReactNode {
  const loops = useQuery('loops.list', { mentioning: names }, REFRESH).data?.loops ?? [];
  const here = { day: isoDay(useNow()) };
  return (
    loops.length > 0 && (
      <Section title="Open loops">
        <ul>{itemRows(loops, here)}</ul>
      </Section>
    )
  );
}
