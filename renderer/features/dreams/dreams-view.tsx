import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { Overview } from './overview/overview.tsx';
import { ReplayPage } from './replay/replay-page.tsx';

export function DreamsView(): ReactNode {
  const { id } = useParams<{ id?: string }>();
  return id === undefined ? <Overview /> : <ReplayPage key={id} id={id} />;
}
