import { Eraser, EyeOff, Inbox } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Redirect } from 'wouter';
import { GRAPH_NODES } from '#shared/api/explore.ts';
import { MOST_MENTIONS, type Page } from '#shared/api/pages.ts';
import { toFailure } from '#shared/errors.ts';
import {
  Button,
  Callout,
  EmptyState,
  formatCount,
  formatNumber,
  Loaded,
  navigate,
  PAGE_KINDS,
  PageBody,
  PageChips,
  PageIcon,
  pagePath,
  RelativeTime,
  Section,
  useQuery,
} from '../../ui/index.ts';
import { groupPath } from '../review/index.ts';
import { OpenLoops } from '../today/index.ts';
import { PageActions, useHide } from './actions.tsx';
import { Lines } from './lines.tsx';
import styles from './page.module.css';
import { Changes, Conversations } from './past.tsx';

const LINES = 100;

function Title({ page }: { page: Page }): ReactNode {
  const { kind, name, which, otherNames, namesakes, memories, mentions, lastAt } = page;
  const alsoCalled = otherNames.filter((other) => other !== which);
  const often =
    mentions >= MOST_MENTIONS ? `${formatNumber(MOST_MENTIONS)}+ mentions` : formatCount(mentions, 'mention');
  return (
    <header className={styles.title}>
      <div className={styles.kind}>
        <PageIcon kind={kind} />
        <span className="truncate">{[PAGE_KINDS[kind].label, which].filter(Boolean).join(' · ')}</span>
        <PageActions page={page} />
      </div>
      <h2 dir="auto">{name}</h2>
      <dl className={styles.properties}>
        {alsoCalled.length > 0 && (
          <>
            <dt>Also called</dt>
            <dd dir="auto">{alsoCalled.join(', ')}</dd>
          </>
        )}
        <dt>Known from</dt>
        <dd>
          {[memories > 0 && formatCount(memories, 'memory', 'memories'), mentions > 0 && often]
            .filter(Boolean)
            .join(' and ') || 'What waits for review'}
        </dd>
        {lastAt !== null && (
          <>
            <dt>Last came up</dt>
            <dd>
              <RelativeTime at={lastAt} />
            </dd>
          </>
        )}
        {namesakes.length > 0 && (
          <>
            <dt>Not the same as</dt>
            <dd>
              <PageChips pages={namesakes} />
            </dd>
          </>
        )}
      </dl>
    </header>
  );
}

function Notices({ page }: { page: Page }): ReactNode {
  const hide = useHide(page);
  const waiting = page.pendingIds.length;
  const action = (label: string, onClick: () => void): ReactNode => (
    <Button size="sm" onClick={onClick}>
      {label}
    </Button>
  );
  return (
    <>
      {page.hidden && (
        <Callout icon={EyeOff} actions={action('Show it again', hide)}>
          This page is hidden. Its memories are still recalled.
        </Callout>
      )}
      {waiting > 0 && (
        <Callout tone="accent" icon={Inbox} actions={action('Review', () => navigate(groupPath(page)))}>
          {formatCount(waiting, 'proposal')} about this {waiting === 1 ? 'waits' : 'wait'} for you.
        </Callout>
      )}
    </>
  );
}

function Sheet({ page, onMore }: { page: Page; onMore: (() => void) | undefined }): ReactNode {
  return (
    <PageBody narrow>
      <article aria-label={page.name} className={styles.sheet}>
        <div className={styles.top}>
          <Title page={page} />
          <Notices page={page} />
        </div>
        <Lines page={page} onMore={onMore} />
        <OpenLoops loops={page.loops} />
        <Changes changes={page.changes} />
        {page.related.length > 0 && (
          <Section title="Related pages">
            <PageChips pages={page.related} />
          </Section>
        )}
        <Conversations page={page} />
      </article>
    </PageBody>
  );
}

export function OpenPage({ id }: { id: string }): ReactNode {
  const [limit, setLimit] = useState(LINES);
  const query = useQuery('pages.show', { page: id, limit }, { keepPrevious: true });
  if (query.error && toFailure(query.error).code === 'not-found')
    return (
      <EmptyState icon={Eraser} title="There is no such page">
        It may have been forgotten, or all that named it has been undone.
      </EmptyState>
    );
  // It was opened by a name, or has been joined to another.
  if (query.data && query.data.id !== id && !query.isFetching) return <Redirect to={pagePath(query.data.id)} replace />;
  const onMore = limit < GRAPH_NODES.most ? () => setLimit(Math.min(limit * 3, GRAPH_NODES.most)) : undefined;
  return <Loaded query={query}>{(page) => <Sheet page={page} onMore={onMore} />}</Loaded>;
}
