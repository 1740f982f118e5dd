import { CheckCheck, SearchX } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { useSearchParams } from 'wouter';
import { type Proposal, ProposalOrigin } from '#shared/proposal.ts';
import {
  Button,
  EmptyState,
  Loaded,
  navigate,
  useAction,
  useDebounced,
  useHotkeys,
  useQuery,
} from '../../../ui/index.ts';
import { Detail } from '../detail/detail.tsx';
import { Filters } from './filters.tsx';
import { QueueList } from './list.tsx';
import styles from './queue.module.css';
import { type Filter, type Triage, useTriage } from './triage.ts';

function useQueueKeys({ move, toggle, active, selectAll, clearSelection, selected, undo, rows }: Triage): void {
  useHotkeys({
    j: () => move(1),
    k: () => move(-1),
    ArrowDown: () => move(1),
    ArrowUp: () => move(-1),
    'Shift+J': () => move(1, { extend: true }),
    'Shift+K': () => move(-1, { extend: true }),
    'Shift+ArrowDown': () => move(1, { extend: true }),
    'Shift+ArrowUp': () => move(-1, { extend: true }),
    Home: () => move(-rows.length),
    End: () => move(rows.length),
    x: () => active?.state === 'pending' && toggle(active.id),
    '$mod+a': selectAll,
    u: ({ repeat }) => repeat || undo(),
    '$mod+z': ({ repeat }) => repeat || undo(),
  });
  useHotkeys({ Escape: clearSelection }, { enabled: selected.size > 0 });
}

/** Advice that is on screen starts the user's day to decide first. */
export function useMarkSeen(shown: readonly Proposal[]): void {
  const { run: markSeen } = useAction('proposals.seen');
  const unseen = shown.some(({ advice }) => advice?.seenAt === null);
  useEffect(() => {
    if (unseen) void markSeen({});
  }, [unseen, markSeen]);
}

export function Nothing({ filtered, onClear }: { filtered: boolean; onClear: () => void }): ReactNode {
  return filtered ? (
    <EmptyState
      icon={SearchX}
      title="No proposal matches"
      actions={<Button onClick={onClear}>Clear the filters</Button>}
    />
  ) : (
    <EmptyState
      icon={CheckCheck}
      title="Nothing to review"
      actions={
        <>
          <Button onClick={() => navigate('/memory')}>See your memory</Button>
          <Button variant="ghost" onClick={() => navigate('/import')}>
            Import a history
          </Button>
        </>
      }
    >
      What Reverie would like to remember waits here, for you to approve, correct or turn down.
    </EmptyState>
  );
}

export function Queue({ linkedId }: { linkedId: string | undefined }): ReactNode {
  const [query] = useSearchParams();
  const [filter, setFilter] = useState<Filter>({
    batchId: query.get('batch') ?? undefined,
    origin: ProposalOrigin.safeParse(query.get('origin')).data,
  });
  const search = useDebounced(filter.search?.trim() ?? '');
  const triage = useTriage({ ...filter, search: search || undefined }, linkedId);
  const { rows, index, active, total, list } = triage;
  useQueueKeys(triage);
  // Read ahead, so that the next proposal opens with its sources.
  const nextId = rows[index + 1]?.id;
  useQuery('proposals.show', { id: nextId ?? '', around: 1 }, { enabled: nextId !== undefined });
  useMarkSeen(rows);

  const filtered = Object.values(filter).some(Boolean);
  return (
    <>
      {(total > 0 || filtered) && <Filters filter={filter} onChange={setFilter} triage={triage} />}
      <Loaded query={list}>
        {() =>
          total === 0 && !active ? (
            <Nothing filtered={filtered} onClear={() => setFilter({})} />
          ) : (
            <div className={styles.panes}>
              {rows.length > 0 && (
                <div className={styles.side}>
                  <QueueList triage={triage} />
                </div>
              )}
              {active && <Detail key={active.id} proposal={active} triage={triage} />}
            </div>
          )
        }
      </Loaded>
    </>
  );
}
