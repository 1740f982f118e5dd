import { Fragment, type ReactNode, useMemo } from 'react';
import { wordChanges } from './word-changes.ts';
import styles from './word-diff.module.css';

export function WordDiff({ before, after }: { before: string; after: string }): ReactNode {
  const stretches = useMemo(() => wordChanges(before, after), [before, after]);
  return (
    <span className={styles.diff}>
      {stretches.map((stretch, index) =>
        typeof stretch === 'string' ? (
          stretch
        ) : (
          <Fragment key={index}>
            {stretch.removed && <del>{stretch.removed}</del>}
            {stretch.added && <ins>{stretch.added}</ins>}
          </Fragment>
        ),
      )}
    </span>
  );
}
