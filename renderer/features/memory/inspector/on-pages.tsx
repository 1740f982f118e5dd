import type { ReactNode } from 'react';
import { PageChips, useQuery } from '../../../ui/index.ts';
import { Part } from './part.tsx';

export function OnPages({ blockId }: { blockId: string }): ReactNode {
  const pages = useQuery('pages.of', { blockId }).data ?? [];
  if (pages.length === 0) return null;
  return (
    <Part title="Pages">
      <PageChips pages={pages} />
    </Part>
  );
}
