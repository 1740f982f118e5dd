import { Check, PenLine, Undo2, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { MADE_WITHOUT_MODEL } from '#shared/memory.ts';
import { type Proposal, type ProposalState, staysBeside } from '#shared/proposal.ts';
import { Badge, Button, openInspector, useAction, useQuery, WordDiff } from '../../ui/index.ts';
import { DraftEditor } from './editor/draft-editor.tsx';
import { useDrafts } from './editor/drafts.ts';
import { authorOf, KINDS } from './labels.ts';
import styles from './proposal-card.module.css';
import { EditConflict, Refused, Warnings } from './warnings.tsx';

function titleOf({ kind, state }: Proposal): string {
  const titles: Record<ProposalState, string> = {
    pending: kind === 'create' ? 'Remember this?' : `${KINDS[kind].label} proposed`,
    approved: kind === 'create' || kind === 'revise' ? 'Remembered' : 'Approved',
    rejected: 'Rejected',
    withdrawn: 'Withdrawn',
  };
  return titles[state];
}

function Pending({ proposal }: { proposal: Proposal }): ReactNode {
  const { id, kind, stale, mergeIntoId } = proposal;
  const editing = useDrafts(proposal);
  const [open, setOpen] = useState(false);
  const approve = useAction('proposals.approve');
  const reject = useAction('proposals.reject');
  const rewords = kind === 'revise' || mergeIntoId !== null;
  const target = useQuery('proposals.show', { id, around: 0 }, { enabled: rewords }).data?.targets[0];
  const text = editing.drafts.map((draft) => draft.text).join('\n') || proposal.text;
  const [refused, setRefused] = useState<Proposal>();

  async function decide(verdict: typeof approve | typeof reject): Promise<void> {
    const { proposal: seen, approvable } = await editing.settle();
    if (verdict === approve && !approvable) return;
    if (!(await verdict.run({ id, seen: seen.version }))) setRefused(seen);
  }

  return (
    <>
      {open ? (
        <DraftEditor
          compact
          autoFocus
          editing={editing}
          onApprove={() => void decide(approve)}
          onLeave={() => setOpen(false)}
        />
      ) : (
        <p className={styles.text} dir="auto">
          {rewords && target && !staysBeside(proposal, target) ? <WordDiff before={target.text} after={text} /> : text}
        </p>
      )}
      {!editing.conflict && <Refused seen={refused} proposal={proposal} />}
      <EditConflict editing={editing} />
      <Warnings proposal={proposal} />
      <div className={styles.actions}>
        <Button
          size="sm"
          variant="primary"
          icon={Check}
          busy={approve.pending}
          disabled={stale || editing.problem !== null || editing.conflict !== null}
          onClick={() => void decide(approve)}
        >
          Approve
        </Button>
        {editing.drafts.length > 0 && !open && (
          <Button size="sm" icon={PenLine} onClick={() => setOpen(true)}>
            Edit
          </Button>
        )}
        <Button size="sm" variant="ghost" icon={X} busy={reject.pending} onClick={() => void decide(reject)}>
          Reject
        </Button>
        <Link href={`/review/${id}`} className={styles.more}>
          Open in Review
        </Link>
      </div>
    </>
  );
}

function Decided({ proposal: { id, blockIds, verdictId } }: { proposal: Proposal }): ReactNode {
  const undo = useAction('proposals.undo');
  const [blockId] = blockIds;
  return (
    <span className={styles.after}>
      {blockId !== undefined && (
        <Button size="sm" variant="ghost" onClick={() => openInspector(blockId)}>
          Inspect
        </Button>
      )}
      {verdictId !== null && (
        <Button size="sm" variant="ghost" icon={Undo2} busy={undo.pending} onClick={() => void undo.run({ id })}>
          Undo
        </Button>
      )}
    </span>
  );
}

/** A proposal where it came up: in a chat, or in a dream's replay. */
export function ProposalCard({ proposal }: { proposal: Proposal }): ReactNode {
  const { state, kind, stale, madeBy } = proposal;
  const Icon = { pending: KINDS[kind].icon, approved: Check, rejected: X, withdrawn: Undo2 }[state];
  return (
    <div role="group" aria-label="Proposal" className={styles.card} data-state={state}>
      <div className={styles.heading}>
        <Icon aria-hidden />
        <span role="status">{titleOf(proposal)}</span>
        {stale && <Badge tone="warning">Out of date</Badge>}
        {state === 'pending' && madeBy === MADE_WITHOUT_MODEL && <Badge>{authorOf(proposal)}</Badge>}
        {state !== 'pending' && <Decided proposal={proposal} />}
      </div>
      {state === 'pending' ? (
        <Pending key={proposal.id} proposal={proposal} />
      ) : (
        <p className={styles.text} dir="auto">
          {proposal.text}
        </p>
      )}
    </div>
  );
}
