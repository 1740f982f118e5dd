import { addSources, BOOKKEEPING, proposalLinks, proposalRow } from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { tagProposal } from '../../pages/index.ts';
import { amend, linkProposals, propose, type Provenance, screen, withdraw } from '../../review/index.ts';
import type { Action } from './judge.ts';

function isPending(ctx: Context, proposalId: string): boolean {
  return proposalRow(ctx, BOOKKEEPING, proposalId)?.state === 'pending';
}

/** The newest fact replaces all those before it, even if the user rejects one in between. */
function withForerunners(ctx: Context, proposalId: string): string[] {
  const older = proposalLinks(ctx, { id: proposalId }).filter(
    ({ fromId, type }) => fromId === proposalId && type === 'supersedes',
  );
  return [proposalId, ...older.map(({ toId }) => toId)];
}

async function prepare(ctx: Context, action: Action, provenance: Provenance): Promise<() => void> {
  const { sources, reason, traits, about } = action;
  switch (action.do) {
    case 'confirm':
      return () => addSources(ctx, action.memoryId, sources);
    case 'withdraw':
      return () => isPending(ctx, action.proposalId) && withdraw(ctx, action.proposalId);
    case 'amend':
      return () => {
        const { proposalId, draft } = action;
        const amended =
          isPending(ctx, proposalId) &&
          amend(ctx, proposalId, { ...traits, draft, sources, reason, inView: provenance.inView });
        if (amended && about) tagProposal(ctx, proposalId, about);
      };
    case 'propose': {
      const { change, resembles, supersedesProposal, insteadOfProposal } = action;
      const screened = await screen(ctx, [{ ...provenance, ...traits, change, resembles, sources, reason }]);
      return () => {
        for (const made of screened.map((candidate) => propose(ctx, candidate))) {
          if (made.outcome === 'proposed' && about) tagProposal(ctx, made.id, about);
          if (made.outcome === 'proposed' && supersedesProposal !== undefined)
            for (const olderId of withForerunners(ctx, supersedesProposal))
              linkProposals(ctx, made.id, olderId, 'supersedes', reason);
          if (
            insteadOfProposal !== undefined &&
            isPending(ctx, insteadOfProposal) &&
            made.outcome !== 'unquoted' &&
            made.id !== insteadOfProposal
          )
            withdraw(ctx, insteadOfProposal);
        }
      };
    }
  }
}

/** Screens the actions, and gives the write that takes them to the review queue. */
export async function prepareActions(
  ctx: Context,
  actions: readonly Action[],
  provenance: Provenance,
): Promise<() => void> {
  const writes = await Promise.all(actions.map((action) => prepare(ctx, action, provenance)));
  return () => writes.forEach((write) => write());
}
