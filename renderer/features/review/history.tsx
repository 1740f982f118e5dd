import { Check, History as HistoryIcon, Undo2, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { HistoryEntry } from '#shared/api/review.ts';
import type { Verdict } from '#shared/proposal.ts';
import {
  Badge,
  Button,
  EmptyState,
  Loaded,
  RelativeTime,
  Segmented,
  Toolbar,
  useAction,
  useQuery,
  VirtualList,
  WordDiff,
} from '../../ui/index.ts';
import styles from './history.module.css';
import { KINDS, ORIGINS } from './labels.ts';

const PAGE = 100;
const ROW_HEIGHT = 72;
const DECIDERS = [
  { value: 'anyone', label: 'Everyone' },
  { value: 'user', label: 'You' },
  { value: 'agent', label: 'Reverie' },
] as const;

function Words({ entry: { proposal, before, after } }: { entry: HistoryEntry }): ReactNode {
  const proposed = 'draft' in proposal.change ? proposal.change.draft.text : proposal.text;
  const stored = after.join('\n') || proposed;
  // With no memory before it, what the verdict changed is the proposal's own wording.
  return <WordDiff before={before.join('\n') || proposed} after={stored} />;
}

export function Entry({ entry }: { entry: HistoryEntry }): ReactNode {
  const { verdict, proposal } = entry;
  const undo = useAction('proposals.undo');
  const approved = verdict.decision === 'approve';
  const Icon = approved ? Check : X;
  return (
    <div className={styles.entry} data-decision={verdict.undoneBy === null ? verdict.decision : 'undone'}>
      <Icon aria-hidden />
      <div>
        <p className={styles.words} dir="auto">
          <Words entry={entry} />
        </p>
        <p className={styles.about}>
          {approved ? 'Approved' : 'Rejected'} by {verdict.by === 'user' ? 'you' : 'Reverie'} ·{' '}
          {KINDS[proposal.kind].label} · {ORIGINS[proposal.origin]} · <RelativeTime at={verdict.at} />
          {verdict.reason && ` · “${verdict.reason}”`}
        </p>
      </div>
      {verdict.undoneBy === null ? (
        <Button
          size="sm"
          variant="ghost"
          icon={Undo2}
          busy={undo.pending}
          onClick={() => void undo.run({ id: verdict.id })}
        >
          Undo
        </Button>
      ) : (
        <Badge>Undone</Badge>
      )}
    </div>
  );
}

export function History(): ReactNode {
  const [by, setBy] = useState<Verdict['by'] | 'anyone'>('anyone');
  const [limit, setLimit] = useState(PAGE);
  const history = useQuery(
    'proposals.history',
    { by: by === 'anyone' ? undefined : by, limit },
    { keepPrevious: true },
  );
  return (
    <>
      <Toolbar>
        <Segmented label="Decided by" value={by} options={DECIDERS} onChange={setBy} />
      </Toolbar>
      <Loaded query={history}>
        {(entries) =>
          entries.length === 0 ? (
            <EmptyState icon={HistoryIcon} title="No verdicts yet">
              Each one is kept here with the wording before and after, and can be undone.
            </EmptyState>
          ) : (
            <VirtualList
              label="Verdicts"
              tabIndex={0}
              items={entries}
              keyOf={(entry) => entry.verdict.id}
              rowHeight={ROW_HEIGHT}
              onEndReached={() => setLimit(entries.length >= limit ? limit + PAGE : limit)}
            >
              {(entry) => (
                <div className={styles.column}>
                  <Entry entry={entry} />
                </div>
              )}
            </VirtualList>
          )
        }
      </Loaded>
    </>
  );
}
