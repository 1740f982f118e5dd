import { Check, Clock, Lock, ThumbsDown, ThumbsUp, TriangleAlert } from 'lucide-react';
import type { MouseEvent, ReactNode } from 'react';
import type { Proposal } from '#shared/proposal.ts';
import { RelativeTime, VirtualList } from '../../../ui/index.ts';
import { KINDS, ORIGINS } from '../labels.ts';
import styles from './list.module.css';
import type { Triage } from './triage.ts';

const LIST_ID = 'review-queue';
const ROW_HEIGHT = 56;
const ROW_CHARS = 200;

export function focusQueue(): void {
  document.getElementById(LIST_ID)?.focus();
}

export function Marks({ proposal }: { proposal: Proposal }): ReactNode {
  const { stale, laterAt, advice, edits } = proposal;
  return (
    <>
      {edits && <span>Edited</span>}
      {proposal.private && <Lock size={12} role="img" aria-label="Private" />}
      {stale && <TriangleAlert size={12} role="img" aria-label="Out of date" className={styles.warning} />}
      {laterAt !== null && <Clock size={12} role="img" aria-label="Put off" />}
      {advice?.decision === 'approve' && <ThumbsUp size={12} role="img" aria-label="Reverie would approve" />}
      {advice?.decision === 'reject' && <ThumbsDown size={12} role="img" aria-label="Reverie would reject" />}
    </>
  );
}

function Row({ proposal, index, triage }: { proposal: Proposal; index: number; triage: Triage }): ReactNode {
  const { id, kind, origin, text, createdAt } = proposal;
  const ticked = triage.selected.has(id);
  const active = index === triage.index;
  const Icon = ticked ? Check : KINDS[kind].icon;

  function onClick(event: MouseEvent): void {
    if (event.shiftKey) triage.selectThrough(id);
    else if (event.metaKey || event.ctrlKey) triage.toggle(id);
    triage.open(id);
  }

  return (
    <div
      id={id}
      role="option"
      aria-selected={triage.selected.size > 0 ? ticked : active}
      aria-posinset={index + 1}
      aria-setsize={triage.total}
      className={styles.row}
      data-active={active}
      data-ticked={ticked}
      onClick={onClick}
    >
      <span
        aria-hidden
        className={styles.tick}
        title="Select"
        onClick={(event) => {
          if (event.shiftKey) return;
          event.stopPropagation();
          triage.toggle(id);
        }}
      >
        <Icon size={13} />
      </span>
      <span className={styles.text} dir="auto">
        {text.slice(0, ROW_CHARS)}
      </span>
      <span className={styles.about}>
        <span className="truncate">
          {KINDS[kind].label} · {ORIGINS[origin]}
        </span>
        <Marks proposal={proposal} />
        <RelativeTime at={createdAt} />
      </span>
    </div>
  );
}

export function QueueList({ triage }: { triage: Triage }): ReactNode {
  return (
    <VirtualList
      id={LIST_ID}
      role="listbox"
      label="Proposals"
      tabIndex={0}
      aria-multiselectable
      aria-activedescendant={triage.rows[triage.index]?.id}
      className={styles.list}
      items={triage.rows}
      keyOf={(proposal) => proposal.id}
      rowHeight={ROW_HEIGHT}
      activeIndex={triage.index}
      onEndReached={triage.loadMore}
    >
      {(proposal, index) => <Row proposal={proposal} index={index} triage={triage} />}
    </VirtualList>
  );
}
