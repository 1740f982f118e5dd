import type { ReactNode } from 'react';
import { Redirect, useLocation } from 'wouter';
import { navigate, PageHeader, Tabs } from '../../../ui/index.ts';
import { AboutMe } from './about-me.tsx';
import { Library } from './library.tsx';
import { RecallBench } from './recall-bench.tsx';

const TABS = [
  { value: '/memory', label: 'Library', Page: Library },
  { value: '/memory/about', label: 'About me', Page: AboutMe },
  { value: '/memory/recall', label: 'Recall bench', Page: RecallBench },
];

export function LibraryView(): ReactNode {
  const [path] = useLocation();
  const tab = TABS.find(({ value }) => value === path);
  if (!tab) return <Redirect to="/memory" replace />;
  return (
    <>
      <PageHeader title="Memory">
        <Tabs label="Memory" value={tab.value} options={TABS} onChange={(value) => navigate(value)} />
      </PageHeader>
      <tab.Page />
    </>
  );
}
