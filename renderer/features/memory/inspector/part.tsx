import type { ReactNode } from 'react';
import styles from './inspector.module.css';

export function Part({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <section aria-label={title} className={styles.part}>
      <div className={styles.partHeading}>
        <h3>{title}</h3>
        {aside}
      </div>
      {children}
    </section>
  );
}
