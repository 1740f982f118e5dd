import { clsx } from 'clsx';
import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { toFailure } from '#shared/errors.ts';
import { Button } from '../controls/button.tsx';
import { navigate } from '../navigation.ts';
import type { Tone } from './badge.tsx';
import { Spinner } from './progress.tsx';
import styles from './states.module.css';

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  actions?: ReactNode;
  children?: ReactNode;
}

export function EmptyState({ icon: Icon, title, actions, children }: EmptyStateProps): ReactNode {
  return (
    <div className={styles.state}>
      <span className={styles.emblem}>
        <Icon size={20} aria-hidden />
      </span>
      <h2 className={styles.title}>{title}</h2>
      {children && <p className={styles.body}>{children}</p>}
      {actions && <div className={styles.actions}>{actions}</div>}
    </div>
  );
}

/** The actions of a view that is empty because nothing is remembered yet. */
export function WaysToBegin(): ReactNode {
  return (
    <>
      <Button variant="primary" onClick={() => navigate('/chat')}>
        Start a conversation
      </Button>
      <Button onClick={() => navigate('/import')}>Import your history</Button>
    </>
  );
}

export function Loading({ label = 'Loading…' }: { label?: string }): ReactNode {
  return (
    <div role="status" className={clsx(styles.state, styles.loading)}>
      <Spinner />
      {label}
    </div>
  );
}

export function ErrorState({ error, onRetry }: { error: unknown; onRetry: () => unknown }): ReactNode {
  return (
    <EmptyState
      icon={CircleAlert}
      title="This could not be shown"
      actions={<Button onClick={() => onRetry()}>Try again</Button>}
    >
      <span role="alert">{toFailure(error).message}</span>
    </EmptyState>
  );
}

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: Error | null; refetch: () => unknown };
  children: (data: Data) => ReactNode;
}

/** Old data stays through a failed refetch, unless the engine says that it is gone. */
export function Loaded<Data>({ query: { data, error, refetch }, children }: LoadedProps<Data>): ReactNode {
  const gone = error !== null && toFailure(error).code === 'not-found';
  if (data !== undefined && !gone) return children(data);
  return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />;
}

const TONE_ICONS: Record<Tone, LucideIcon> = {
  neutral: Info,
  accent: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
};

interface CalloutProps {
  tone?: Tone;
  icon?: LucideIcon;
  actions?: ReactNode;
  className?: string;
  children: ReactNode;
}

export function Callout({
  tone = 'neutral',
  icon: Icon = TONE_ICONS[tone],
  actions,
  className,
  children,
}: CalloutProps): ReactNode {
  return (
    <div role={tone === 'danger' ? 'alert' : undefined} className={clsx(styles.callout, styles[tone], className)}>
      <Icon aria-hidden />
      <div className={styles.words}>{children}</div>
      {actions}
    </div>
  );
}
