import { diffWordsWithSpace } from 'diff';
import { type ReactNode, useMemo } from 'react';
import styles from './word-diff.module.css';

/** Past this many changed words a diff is slow to find and no help to read, so the whole text is shown as replaced. */
const MOST_EDITS = 600;

export function WordDiff({ before, after }: { before: string; after: string }): ReactNode {
  const parts = useMemo(() => diffWordsWithSpace(before, after, { maxEditLength: MOST_EDITS }), [before, after]);
  return (
    <span className={styles.diff}>
      {parts?.map(({ added, removed, value }, index) => {
        if (added) return <ins key={index}>{value}</ins>;
        return removed ? <del key={index}>{value}</del> : value;
      }) ?? (
        <>
          <del>{before}</del> <ins>{after}</ins>
        </>
      )}
    </span>
  );
}
