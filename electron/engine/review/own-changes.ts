import type { Changed } from '#shared/api/review.ts';
import { ReverieError } from '#shared/errors.ts';
import { MADE_BY_USER } from '#shared/memory.ts';
import type { Change } from '#shared/proposal.ts';
import type { Context } from '../kernel/index.ts';
import { getBlock } from '../memory/index.ts';
import { draftFrom, targetsOf } from './change.ts';
import { decide } from './gate.ts';
import { storeProposal } from './propose.ts';

/** What the user types is its own verdict, so it goes through the same gate and can be undone in the same way. */
export function changeAsUser(ctx: Context, makeChange: () => Change): Changed {
  return ctx.store.transaction(() => {
    const change = makeChange();
    const proposalId = storeProposal(ctx, { change, origin: 'user', madeBy: MADE_BY_USER });
    const { blockIds, verdictId } = decide(ctx, proposalId, { decision: 'approve', by: 'user' });
    return { id: blockIds[0] ?? targetsOf(change)[0] ?? '', verdictId: verdictId ?? '' };
  });
}

export function promotion(ctx: Context, targetId: string): Change {
  const block = getBlock(ctx, targetId);
  if (block.level === 'core') throw new ReverieError('invalid-input', `${targetId} is already in core memory.`);
  return {
    kind: 'promote',
    targetId,
    draft: { ...draftFrom(block), level: block.tier === 'stm' ? 'knowledge' : 'core' },
  };
}
