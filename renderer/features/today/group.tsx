import type { ReactNode } from 'react';
import type { Item } from '#shared/api/today.ts';
import type { Here } from './days.ts';
import { ItemRow } from './item-row.tsx';
import styles from './today.module.css';

interface GroupProps {
  title: string;
  tone?: 'danger';
  /** At the end of the heading. */
  link?: ReactNode;
  rows: readonly ReactNode[];
}

/** With no rows it is not there at all. */
export function Group({ title, tone, link, rows }: GroupProps): ReactNode {
  if (rows.length === 0) return null;
  return (
    <section aria-label={title} className={styles.group} data-tone={tone}>
      <header>
        <h2>{title}</h2>
        {link}
      </header>
      <ul>{rows}</ul>
    </section>
  );
}

export function itemRows(items: readonly Item[], here: Here): ReactNode[] {
  return items.map((item) => <ItemRow key={item.id} item={item} here={here} />);
}
