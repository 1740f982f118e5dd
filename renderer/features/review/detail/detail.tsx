import { type ReactNode, useState } from 'react';
import type { Proposal } from '#shared/proposal.ts';
import {
  Badge,
  ErrorState,
  formatPercent,
  RelativeTime,
  Section,
  toast,
  useAction,
  useQuery,
} from '../../../ui/index.ts';
import { PrivateButton } from '../../privacy/index.ts';
import { useDrafts } from '../editor/drafts.ts';
import { Entry } from '../history.tsx';
import { authorOf, KINDS, ORIGINS } from '../labels.ts';
import { ProposalCard } from '../proposal-card.tsx';
import { focusQueue } from '../queue/list.tsx';
import type { Triage } from '../queue/triage.ts';
import { type Choice, TOAST_ID } from '../queue/verdicts.ts';
import { EditConflict, Refused, Warnings } from '../warnings.tsx';
import styles from './detail.module.css';
import { Effect } from './effect.tsx';
import { AdviceNotice, LaterNotice, RejectionNotice, StaleNotice } from './notices.tsx';
import { Similar } from './similar.tsx';
import { Sources } from './sources.tsx';
import { VerdictBar } from './verdict-bar.tsx';
import { Wording } from './wording.tsx';

/** Turns on each side of a source, at each press of "More". */
const CONTEXT = { first: 1, step: 4, most: 100 };

const TOAST_CHARS = 80;

function Byline({ proposal }: { proposal: Proposal }): ReactNode {
  const { kind, origin, change, reason, createdAt } = proposal;
  const { label, icon: Icon } = KINDS[kind];
  const confidence = 'draft' in change ? change.draft.confidence : null;
  return (
    <header className={styles.byline}>
      <div>
        <h2>
          <Icon aria-hidden />
          {label}
        </h2>
        <Badge>{ORIGINS[origin]}</Badge>
        <span className={styles.author}>
          {authorOf(proposal)}
          {confidence !== null && `, ${formatPercent(confidence)} sure`} · <RelativeTime at={createdAt} />
        </span>
        <PrivateButton id={proposal.id} keys="p" />
      </div>
      {reason && <p dir="auto">{reason}</p>}
    </header>
  );
}

export function Detail({ proposal, triage }: { proposal: Proposal; triage: Triage }): ReactNode {
  const { id, state, stale, advice, laterAt } = proposal;
  const [around, setAround] = useState(CONTEXT.first);
  const shown = useQuery('proposals.show', { id, around }, { keepPrevious: true });
  const detail = shown.data;
  const editing = useDrafts(proposal);
  const merge = useAction('proposals.mergeInto');
  const pending = state === 'pending';
  const selecting = triage.selected.size > 0;
  const refused = triage.refused.get(id);
  const undecided = editing.conflict && 'It was changed elsewhere. Choose which wording to keep.';
  const obstacle = stale ? 'It is out of date. Bring it up to date, or reject it.' : (undecided ?? editing.problem);

  function choose(choice: Choice, reason?: string, openOnly = !selecting): void {
    if (openOnly && choice === 'approve' && obstacle !== null) {
      toast(obstacle, { id: TOAST_ID });
      return;
    }
    const text = editing.drafts[0]?.text ?? proposal.text;
    const words = text.length > TOAST_CHARS ? `${text.slice(0, TOAST_CHARS)}…` : text;
    focusQueue();
    triage.choose(choice, { reason, openOnly, words: openOnly ? words : undefined, open: editing.settle() });
  }
  const mergeInto = (targetId: string): void => void editing.replace((seen) => merge.run({ id, targetId, seen }));

  return (
    <article aria-label="Open proposal" className={styles.detail}>
      {(pending || selecting) && (
        <VerdictBar triage={triage} canApprove={selecting || obstacle === null} onChoose={choose} />
      )}
      <div className={styles.scroller} tabIndex={0}>
        <div className={styles.column}>
          <div className={styles.stack}>
            <Byline proposal={proposal} />
            {stale && <StaleNotice proposal={proposal} editing={editing} />}
            {!editing.conflict && <Refused seen={refused} proposal={proposal} />}
            {pending && <EditConflict editing={editing} />}
            <Warnings proposal={proposal} />
            {pending && laterAt !== null && <LaterNotice id={id} at={laterAt} />}
            {!pending && <ProposalCard proposal={proposal} />}
            {pending && editing.drafts.length > 0 && (
              <Wording
                proposal={proposal}
                editing={editing}
                onApprove={() => choose('approve', undefined, true)}
                onMerge={mergeInto}
              />
            )}
          </div>
          {pending && detail && <Effect proposal={proposal} detail={detail} wording={editing.drafts[0]?.text ?? ''} />}
          {pending &&
            detail?.rejections.map((rejection) => <RejectionNotice key={rejection.id} rejection={rejection} />)}
          {pending && advice && (
            <AdviceNotice advice={advice} appliesAt={detail?.appliesAt ?? null} editing={editing} />
          )}
          {shown.error && !detail && <ErrorState error={shown.error} onRetry={shown.refetch} />}
          {detail && (
            <Sources
              passages={detail.passages}
              onMore={() => setAround(Math.min(around + CONTEXT.step, CONTEXT.most))}
            />
          )}
          {detail && <Similar proposal={proposal} onMerge={mergeInto} />}
          {detail && detail.verdicts.length > 0 && (
            <Section title="Earlier verdicts">
              <div>
                {detail.verdicts.map((entry) => (
                  <Entry key={entry.verdict.id} entry={entry} />
                ))}
              </div>
            </Section>
          )}
        </div>
      </div>
    </article>
  );
}
