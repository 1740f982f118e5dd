import { Check, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '../../ui/index.ts';
import { useChanges } from './changes.ts';

export function EdgeVerdict({ proposalId: id }: { proposalId: string }): ReactNode {
  const change = useChanges();
  const [busy, setBusy] = useState(false);
  async function decide(method: 'proposals.approve' | 'proposals.reject', title: string): Promise<void> {
    setBusy(true);
    await change(() => title, [(client) => client.call(method, { id })]);
    setBusy(false);
  }
  return (
    <>
      <Button size="sm" icon={Check} disabled={busy} onClick={() => void decide('proposals.approve', 'Edge approved')}>
        Approve
      </Button>
      <Button size="sm" icon={X} disabled={busy} onClick={() => void decide('proposals.reject', 'Edge rejected')}>
        Reject
      </Button>
    </>
  );
}
