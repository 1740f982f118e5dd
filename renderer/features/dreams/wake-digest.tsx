import { Check, CircleHelp, MoonStar, Undo2, X } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Link } from 'wouter';
import type { AgentReview } from '#shared/api/review.ts';
import { type Proposal, staysBeside } from '#shared/proposal.ts';
import { Button, formatCount, IconButton, RelativeTime, toast, useAction, useQuery } from '../../ui/index.ts';
import { Refused, Warnings } from '../review/index.ts';
import styles from './wake-digest.module.css';

const DISMISSED_KEY = 'reverie.digest-dismissed';
const LINES_AT_FIRST = 3;

const DECISIONS = {
  approve: { icon: Check, applied: 'Accepted', advised: 'Would accept' },
  reject: { icon: X, applied: 'Rejected', advised: 'Would reject' },
  leave: { icon: CircleHelp, applied: 'Left for you', advised: 'Left for you' },
} as const;

function Line({ review: { proposal, advice, applied, appliesAt } }: { review: AgentReview }): ReactNode {
  const [approve, reject, undo] = [
    useAction('proposals.approve'),
    useAction('proposals.reject'),
    useAction('proposals.undo'),
  ];
  const { id, stale, kind, mergeIntoId, version: seen } = proposal;
  const [refused, setRefused] = useState<Proposal>();
  const replaces = !applied && (kind === 'revise' || kind === 'merge' || mergeIntoId !== null);
  const targets = useQuery('proposals.show', { id, around: 0 }, { enabled: replaces }).data?.targets ?? [];
  const replaced = replaces ? targets.filter((target) => !staysBeside(proposal, target)) : [];
  const { icon: Icon, ...words } = DECISIONS[advice.decision];
  // Approving stores the wording that the line shows.
  const edit = advice.edit ?? undefined;
  const text = edit?.text ?? proposal.text;

  async function decide(done: string, verdict: Promise<unknown>): Promise<void> {
    if (await verdict) toast(done, { body: text, undo: () => undo.run({ id }) });
    else setRefused(proposal);
  }

  return (
    <li data-decision={applied ? advice.decision : undefined}>
      <Icon aria-hidden />
      <div className={styles.words}>
        <Link href={`/review/${id}`} className="truncate" title={text} dir="auto">
          {text}
        </Link>
        <small className="truncate" title={advice.reason}>
          <b>
            {applied ? words.applied : words.advised}
            {edit && ' as reworded'} {appliesAt !== null && <RelativeTime at={appliesAt} />}
          </b>{' '}
          {advice.reason}
        </small>
        {replaced.map((target) => (
          <small key={target.id} className="truncate" title={target.text}>
            <b>In place of</b> {target.text}
          </small>
        ))}
        <Refused seen={refused} proposal={proposal} />
        <Warnings proposal={proposal} />
      </div>
      {applied ? (
        <Button size="sm" variant="ghost" icon={Undo2} busy={undo.pending} onClick={() => void undo.run({ id })}>
          Undo
        </Button>
      ) : (
        <>
          <Button
            size="sm"
            disabled={stale}
            busy={approve.pending}
            onClick={() => void decide('Approved', approve.run({ id, edit, seen }))}
          >
            Approve
          </Button>
          <Button
            size="sm"
            variant="ghost"
            busy={reject.pending}
            onClick={() => void decide('Rejected', reject.run({ id, seen }))}
          >
            Reject
          </Button>
        </>
      )}
    </li>
  );
}

/** Advice applies a day after it was first seen, so a window that nobody can see must not start that day. */
function useMarkSeen(reviews: readonly AgentReview[]): void {
  const { run } = useAction('proposals.seen');
  const unseen = reviews.filter(({ applied, advice }) => !applied && advice.seenAt === null).length;
  useEffect(() => {
    if (unseen === 0) return;
    const mark = (): void => {
      if (!document.hidden) void run({});
    };
    mark();
    document.addEventListener('visibilitychange', mark);
    return () => document.removeEventListener('visibilitychange', mark);
  }, [unseen, run]);
}

function summaryOf(reviews: readonly AgentReview[]): string {
  const applied = reviews.filter((review) => review.applied).length;
  const open = reviews.length - applied;
  return [
    applied > 0 && `${formatCount(applied, 'proposal')} decided`,
    open > 0 && `${formatCount(open, 'proposal')} that you can decide first`,
  ]
    .filter(Boolean)
    .join(', ');
}

/** A dismissal that a fast clock dated must not hide the digest until that day. */
function dismissedAt(): number {
  const at = Number(localStorage.getItem(DISMISSED_KEY));
  return at <= Date.now() ? at : 0;
}

/** What the wake review has decided or advises since the digest was last dismissed. */
export function WakeDigest(): ReactNode {
  const [since, setSince] = useState(dismissedAt);
  const [whole, setWhole] = useState(false);
  const reviews = useQuery('proposals.byAgent', { since }).data ?? [];
  useMarkSeen(reviews);
  const [newest] = reviews;
  if (!newest) return null;

  const dismiss = (): void => {
    localStorage.setItem(DISMISSED_KEY, String(newest.at + 1));
    setSince(newest.at + 1);
  };
  return (
    <section aria-label="While you were away" className={styles.digest}>
      <div className={styles.heading}>
        <MoonStar aria-hidden />
        <h2>While you were away…</h2>
        <span className="truncate">{summaryOf(reviews)}</span>
        {reviews.length > LINES_AT_FIRST && (
          <Button size="sm" variant="ghost" aria-expanded={whole} onClick={() => setWhole(!whole)}>
            {whole ? 'Show fewer' : `Show ${reviews.length - LINES_AT_FIRST} more`}
          </Button>
        )}
        <IconButton size="sm" icon={X} label="Dismiss" onClick={dismiss} />
      </div>
      <ul className={styles.lines}>
        {reviews.slice(0, whole ? undefined : LINES_AT_FIRST).map((review) => (
          <Line key={review.proposal.id} review={review} />
        ))}
      </ul>
    </section>
  );
}
