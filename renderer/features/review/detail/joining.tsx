import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { PageEdit } from '#shared/proposal.ts';
import { Card, formatCount, PageIcon, PageName, pagePath, useQuery } from '../../../ui/index.ts';
import styles from './joining.module.css';

const LINES = 3;

function Side({ id }: { id: string }): ReactNode {
  const { data: page, error } = useQuery('pages.show', { page: id, limit: LINES });
  if (!page) return <Card className={styles.side}>{error?.message}</Card>;
  const { kind, otherNames, memories, mentions, lines, conversations } = page;
  const evidence = [...lines.map(({ text }) => text), ...conversations.map(({ excerpt }) => `“${excerpt}”`)].slice(
    0,
    LINES,
  );
  const facts = [
    ...otherNames,
    memories > 0 && formatCount(memories, 'memory', 'memories'),
    mentions > 0 && formatCount(mentions, 'mention'),
  ];
  return (
    <Card className={styles.side}>
      <Link href={pagePath(page.id)}>
        <PageIcon kind={kind} />
        <PageName page={page} />
      </Link>
      <small dir="auto">{facts.filter(Boolean).join(' · ')}</small>
      {evidence.map((text, index) => (
        <p key={index} dir="auto">
          {text}
        </p>
      ))}
    </Card>
  );
}

/** Two pages side by side, with enough of each to tell whether they are one. */
export function Joining({ edit }: { edit: PageEdit }): ReactNode {
  if (edit.do !== 'join') return null;
  return (
    <div className={styles.joining}>
      <Side id={edit.pageId} />
      <ArrowRight role="img" aria-label="becomes part of" />
      <Side id={edit.intoId} />
    </div>
  );
}
