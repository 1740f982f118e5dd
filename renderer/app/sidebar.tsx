import type { ReactNode } from 'react';
import { Link, useRoute } from 'wouter';
import { ConversationList } from '../features/chat/index.ts';
import { BackgroundStatus } from '../features/consolidation/index.ts';
import { Downloads } from '../features/settings/index.ts';
import { ReminderAlerts, useDueCount } from '../features/today/index.ts';
import { formatNumber, Logo, Toasts, useQuery } from '../ui/index.ts';
import { CommandCentre } from './command-centre.tsx';
import { LongWorkIndicator } from './long-work.tsx';
import styles from './sidebar.module.css';
import { type View, VIEWS } from './views.ts';

function PendingCount(): ReactNode {
  const pending = useQuery('proposals.count', {}).data?.pending ?? 0;
  return pending > 0 && <span className={styles.count}>{formatNumber(pending)}</span>;
}

function DueCount(): ReactNode {
  const due = useDueCount();
  return due > 0 && <span className={styles.count}>{formatNumber(due)}</span>;
}

function ViewLink({ view: { name, icon: Icon, path, params } }: { view: View }): ReactNode {
  // An open conversation is marked in its own list.
  const [current] = useRoute(path === '/chat' ? /^\/chat(\/new|\/incognito)?$/ : path + params);
  return (
    <Link href={path} aria-current={current ? 'page' : undefined} className={styles.link}>
      <Icon aria-hidden />
      {name} {path === '/review' && <PendingCount />}
      {path === '/today' && <DueCount />}
    </Link>
  );
}

export function Sidebar(): ReactNode {
  return (
    <aside aria-label="Sidebar" className={styles.sidebar}>
      <div className={styles.brand}>
        <Logo />
        <span>Reverie</span>
        <CommandCentre />
      </div>
      <nav aria-label="Views" className={styles.views}>
        {VIEWS.map((view) => (
          <ViewLink key={view.path} view={view} />
        ))}
      </nav>
      <ConversationList />
      <div className={styles.foot}>
        <ReminderAlerts />
        <Toasts />
        <LongWorkIndicator />
        <Downloads />
        <BackgroundStatus />
      </div>
    </aside>
  );
}
