import { Inbox } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { useSearchParams } from 'wouter';
import type { Page, ReviewGroup } from '#shared/api/pages.ts';
import {
  Button,
  formatCount,
  formatNumber,
  Loaded,
  navigate,
  PageIcon,
  PageName,
  useHotkeys,
  useQuery,
} from '../../../ui/index.ts';
import { Nothing, useMarkSeen } from '../queue/queue.tsx';
import styles from './groups.module.css';
import { Profile } from './profile.tsx';
import { useSifting } from './sifting.ts';

/** Opens the page's own group or, if it has too little for one, the group of its first proposal. */
export function groupPath({ id, pendingIds: [proposal = ''] }: Page): string {
  return `/review/pages?${new URLSearchParams({ page: id, proposal })}`;
}

function Row({ group, isOpen, onOpen }: { group: ReviewGroup; isOpen: boolean; onOpen: () => void }): ReactNode {
  const item = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (isOpen) item.current?.scrollIntoView({ block: 'nearest' });
  }, [isOpen]);
  const { page, title, total } = group;
  return (
    <li ref={item}>
      <button type="button" aria-current={isOpen} className={styles.group} onClick={onOpen}>
        {page ? <PageIcon kind={page.kind} /> : <Inbox size={14} aria-hidden />}
        {page ? <PageName page={page} /> : <span className="truncate">{title}</span>}
        <small>{formatNumber(total)}</small>
      </button>
    </li>
  );
}

/** The queue by page: a few profiles to read through, in place of many proposals. */
export function Groups(): ReactNode {
  const [query] = useSearchParams();
  const batchId = query.get('batch') ?? undefined;
  const review = useQuery('pages.review', { batchId });
  const groups = review.data?.groups ?? [];
  const [cursor, setCursor] = useState({ key: query.get('page'), index: 0 });
  const open = (key: string): void => setCursor((before) => ({ ...before, key }));
  const sifting = useSifting(open);

  const linked = groups.find(({ proposals }) => proposals.some(({ id }) => id === query.get('proposal')));
  const active = groups.find(({ key }) => key === cursor.key) ?? linked ?? groups[cursor.index] ?? groups.at(-1);
  const index = active ? groups.indexOf(active) : -1;
  // Pinned by key, so that a group which arrives above it never takes its place under the user's finger.
  if (active && !review.isFetching && (cursor.key !== active.key || cursor.index !== index))
    setCursor({ key: active.key, index });

  const turn = (by: number): void => open((groups[index + by] ?? active)?.key ?? '');
  const undo = ({ repeat }: KeyboardEvent): unknown => repeat || sifting.undo();
  useHotkeys({ 'Shift+J': () => turn(1), 'Shift+K': () => turn(-1), u: undo, '$mod+z': undo });
  useMarkSeen(active?.proposals ?? []);

  return (
    <Loaded query={review}>
      {({ total }) =>
        active ? (
          <div className={styles.panes}>
            <nav aria-label="Groups" className={styles.side}>
              <p>
                {formatCount(total, 'proposal')} in {formatCount(groups.length, 'decision')}
                {batchId !== undefined && (
                  <Button size="sm" onClick={() => navigate('/review/pages')}>
                    Show all that waits
                  </Button>
                )}
              </p>
              <ul>
                {groups.map((group) => (
                  <Row key={group.key} group={group} isOpen={group === active} onOpen={() => open(group.key)} />
                ))}
              </ul>
            </nav>
            <Profile
              key={active.key}
              group={active}
              sifting={sifting}
              nextKey={(groups[index + 1] ?? groups[index - 1] ?? active).key}
              place={`${formatNumber(index + 1)} of ${formatNumber(groups.length)}`}
              onTurn={turn}
            />
          </div>
        ) : (
          <Nothing filtered={batchId !== undefined} onClear={() => navigate('/review/pages')} />
        )
      }
    </Loaded>
  );
}
