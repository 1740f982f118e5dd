import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { Page, PageChange } from '#shared/api/pages.ts';
import { Button, conversationPath, formatDate, openInspector, Section, WordDiff } from '../../ui/index.ts';
import { mentionsIn, namesOf } from './mentions.ts';
import styles from './page.module.css';

const SHOWN_AT_FIRST = 5;

const HOW: Record<PageChange['how'], string> = {
  replaced: 'Replaced',
  corrected: 'Corrected',
  lapsed: 'Lapsed',
  removed: 'Removed',
};

/** A section that shows its first few rows, and the rest on request. */
function Folded({
  title,
  className,
  rows,
}: {
  title: string;
  className: string | undefined;
  rows: ReactNode[];
}): ReactNode {
  const [whole, setWhole] = useState(false);
  if (rows.length === 0) return null;
  return (
    <Section title={title}>
      <ol className={className}>{whole ? rows : rows.slice(0, SHOWN_AT_FIRST)}</ol>
      {!whole && rows.length > SHOWN_AT_FIRST && (
        <div className={styles.after}>
          <Button size="sm" variant="ghost" onClick={() => setWhole(true)}>
            Show {rows.length - SHOWN_AT_FIRST} more
          </Button>
        </div>
      )}
    </Section>
  );
}

function Difference({ change: { how, before, after } }: { change: PageChange }): ReactNode {
  // A correction keeps most of its words, and a replacement few of them.
  if (how === 'corrected' && after !== null) return <WordDiff before={before} after={after} />;
  return (
    <>
      <s>{before}</s>
      {after !== null && <span>{after}</span>}
    </>
  );
}

export function Changes({ changes }: { changes: PageChange[] }): ReactNode {
  const rows = changes.map((change, index) => (
    <li key={index}>
      <button type="button" dir="auto" className={styles.passage} onClick={() => openInspector(change.id)}>
        <small>
          {HOW[change.how]} · {formatDate(change.at)}
        </small>
        <Difference change={change} />
      </button>
    </li>
  ));
  return <Folded title="How that changed" className={styles.timeline} rows={rows} />;
}

export function Conversations({ page }: { page: Page }): ReactNode {
  const names = namesOf(page).map((name) => ({ name }));
  const rows = page.conversations.map(({ threadId, messageId, title, excerpt, at }) => (
    <li key={threadId}>
      <Link href={conversationPath(threadId, messageId)} className={styles.passage}>
        <span className={styles.heading}>
          <b dir="auto" className="truncate">
            {title ?? 'Untitled'}
          </b>
          <small>{formatDate(at)}</small>
        </span>
        <span dir="auto" className={styles.excerpt}>
          {mentionsIn(excerpt, names).map((part, index) =>
            part.page ? <mark key={index}>{part.text}</mark> : part.text,
          )}
        </span>
      </Link>
    </li>
  ));
  return <Folded title="Where it came up" className={styles.conversations} rows={rows} />;
}
