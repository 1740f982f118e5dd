import { clsx } from 'clsx';
import type { ComponentProps, ReactNode } from 'react';
import type { Instant } from '#shared/time.ts';
import { formatDateTime, formatRelative } from '../format.ts';
import { useNow } from '../hooks.ts';
import styles from './page.module.css';

interface PageHeaderProps {
  title: ReactNode;
  /** On the right. */
  actions?: ReactNode;
  /** Beside the title: tabs, a count, filters. */
  children?: ReactNode;
}

export function PageHeader({ title, actions, children }: PageHeaderProps): ReactNode {
  return (
    <header className={styles.header}>
      <h1 className="truncate">{title}</h1>
      {children}
      <div className={styles.actions}>{actions}</div>
    </header>
  );
}

/** The part of a view that scrolls, with its sections in a centred column. */
export function PageBody({ narrow, children }: { narrow?: boolean; children: ReactNode }): ReactNode {
  return (
    <div className={styles.body} tabIndex={0}>
      <div className={clsx(styles.column, narrow && styles.narrow)}>{children}</div>
    </div>
  );
}

export function Toolbar({ className, ...rest }: ComponentProps<'div'>): ReactNode {
  return <div className={clsx(styles.toolbar, className)} {...rest} />;
}

interface SectionProps {
  title: string;
  hint?: ReactNode;
  actions?: ReactNode;
  className?: string;
  children: ReactNode;
}

export function Section({ title, hint, actions, className, children }: SectionProps): ReactNode {
  return (
    <section aria-label={title} className={clsx(styles.section, className)}>
      <div className={styles.heading}>
        <div>
          <h2>{title}</h2>
          {hint && <p className={styles.hint}>{hint}</p>}
        </div>
        <div className={styles.actions}>{actions}</div>
      </div>
      {children}
    </section>
  );
}

export function Card({ className, ...rest }: ComponentProps<'div'>): ReactNode {
  return <div className={clsx(styles.card, className)} {...rest} />;
}

export function RelativeTime({ at, className }: { at: Instant; className?: string }): ReactNode {
  return (
    <time dateTime={new Date(at).toISOString()} title={formatDateTime(at)} className={className}>
      {formatRelative(at, useNow())}
    </time>
  );
}
