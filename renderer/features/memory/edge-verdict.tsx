import { Check, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button, confirm, useQuery } from '../../ui/index.ts';
import { useChanges } from './changes.ts';

export function EdgeVerdict({ proposalId: id }: { proposalId: string }): ReactNode {
  const change = useChanges();
  const [busy, setBusy] = useState(false);
  const proposal = useQuery('proposals.show', { id, around: 0 }).data?.proposal;
  async function decide(method: 'proposals.approve' | 'proposals.reject', title: string): Promise<void> {
    if (!proposal) return;
    const body = method === 'proposals.approve' ? proposal.warnings.join(' ') : '';
    if (body && !(await confirm({ title: 'Approve this edge?', body, action: 'Approve' }))) return;
    setBusy(true);
    await change(() => title, [(client) => client.call(method, { id, seen: proposal.version })]);
    setBusy(false);
  }
  return (
    <>
      <Button
        size="sm"
        icon={Check}
        disabled={busy || !proposal}
        onClick={() => void decide('proposals.approve', 'Edge approved')}
      >
        Approve
      </Button>
      <Button
        size="sm"
        icon={X}
        disabled={busy || !proposal}
        onClick={() => void decide('proposals.reject', 'Edge rejected')}
      >
        Reject
      </Button>
    </>
  );
}
