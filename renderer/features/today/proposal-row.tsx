import { Check, CircleCheck, CircleDashed, Link2, Sparkles, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Proposal } from '#shared/proposal.ts';
import { factDay } from '#shared/time.ts';
import { Button, IconButton, navigate, toast, useAction } from '../../ui/index.ts';
import { type Here, nameOfDay } from './days.ts';
import { Row } from './row.tsx';

const ICONS: Partial<Record<Proposal['kind'], typeof Check>> = {
  loop: CircleDashed,
  'close-loop': CircleCheck,
  link: Link2,
};

function dueOf({ change, edits }: Proposal, here: Here): string | null {
  if (change.kind !== 'loop') return null;
  const { validUntil } = edits?.[0] ?? change.draft;
  return validUntil === null ? 'Open loop' : `Open loop · ${nameOfDay(factDay(validUntil), here)}`;
}

/** What only Review has the room to show, and the user should see before approving. */
function needsCloserLook({ kind, stale, warnings, edits, mergeIntoId }: Proposal): boolean {
  const isPlain = ['create', 'link', 'loop', 'close-loop'].includes(kind) && mergeIntoId === null;
  return !isPlain || stale || warnings.length > 0 || edits !== null;
}

export function ProposalRow({ proposal, here }: { proposal: Proposal; here: Here }): ReactNode {
  const { id, kind, state, text, version, sources, reason } = proposal;
  const approve = useAction('proposals.approve');
  const reject = useAction('proposals.reject');
  const undo = useAction('proposals.undo');
  const path = `/review/${encodeURIComponent(id)}`;
  const Icon = ICONS[kind] ?? Sparkles;
  const [due, quote] = [dueOf(proposal, here), sources[0]?.quote];

  async function decide(verdict: typeof approve | typeof reject): Promise<void> {
    if (await verdict.run({ id, seen: version }))
      toast(verdict === approve ? 'Approved' : 'Rejected', { id: 'today', body: text, undo: () => undo.run({ id }) });
  }

  if (state !== 'pending') return <Row id={id} mark={<Icon aria-hidden />} text={text} settled aside="Approved" />;
  const inPlace = !needsCloserLook(proposal);
  const accept = (): void => (inPlace ? void decide(approve) : navigate(path));
  return (
    <Row
      id={id}
      mark={<Icon aria-hidden />}
      text={text}
      keys={{ a: accept, r: () => decide(reject) }}
      notes={
        <>
          {due && <span>{due}</span>}
          <Link href={path} className="truncate" title="Open in Review">
            {quote && sources.length === 1 ? <q dir="auto">{quote}</q> : reason || 'Open in Review'}
          </Link>
        </>
      }
      aside={
        <>
          <IconButton size="sm" icon={X} label="Reject" keys="r" onClick={() => void decide(reject)} />
          <Button size="sm" busy={approve.pending} onClick={accept}>
            {inPlace ? 'Approve' : 'Review'}
          </Button>
        </>
      }
    />
  );
}
