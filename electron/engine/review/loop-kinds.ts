import { ReverieError } from '#shared/errors.ts';
import type { Change } from '#shared/proposal.ts';
import { factDayIfAny } from '#shared/time.ts';
import {
  BOOKKEEPING,
  findLoop,
  insertLoop,
  pendingClosingsOf,
  setLoopScope,
  setProposalState,
  updateLoop,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { claimDigest, digest } from '../text/index.ts';
import type { Kind } from './kinds.ts';

/** A loop is no memory: it changes no block, and is never the repeat of one. */
const APART = {
  effect: 'tracks',
  targets: (): string[] => [],
  statement: () => null,
  knownAs: () => undefined,
  overrides: () => false,
  retarget: (change: Change) => change,
} as const;

/** For a loop that is no longer open, so that nobody is asked whether to close it. */
export function withdrawClosings(ctx: Context, loopId: string): void {
  for (const id of pendingClosingsOf(ctx, BOOKKEEPING, loopId)) setProposalState(ctx, 'withdrawn', null, id);
}

export const LOOP_KINDS: { [Name in 'loop' | 'close-loop']: Kind<Extract<Change, { kind: Name }>> } = {
  loop: {
    ...APART,
    claim: ({ draft }) => digest(JSON.stringify(['loop', claimDigest(draft.text), draft.validUntil, draft.scope])),
    describe: ({ draft }) => draft.text,
    apply({ ctx, proposal: { id, edits }, verdictId }, change) {
      const [{ scope, validUntil } = change.draft, ...splitOff] = edits ?? [];
      if (splitOff.length > 0)
        throw new ReverieError('invalid-input', 'An open loop cannot be split. Keep one part, and approve that.');
      setLoopScope(ctx, scope, id);
      insertLoop(ctx, { id, verdictId, day: factDayIfAny(validUntil) });
    },
    // Its row goes with the verdict, as the registry says.
    undo: ({ ctx, proposal }) => withdrawClosings(ctx, proposal.id),
  },
  'close-loop': {
    ...APART,
    claim: ({ loopId, outcome }) => digest(JSON.stringify(['close-loop', loopId, outcome])),
    describe: ({ loopId, outcome }, named) => `${outcome === 'done' ? 'Close' : 'Drop'} ${named(loopId)}`,
    apply({ ctx, proposal }, { loopId, outcome }) {
      const loop = findLoop(ctx, BOOKKEEPING, loopId);
      if (loop?.state !== 'open') throw new ReverieError('conflict', 'That loop is no longer open. Reject this.');
      updateLoop(ctx, { ...loop, state: outcome, closedAt: ctx.clock.now(), closedBy: proposal.id });
      withdrawClosings(ctx, loopId);
    },
    undo({ ctx, proposal: { id, change } }) {
      const loop = change.kind === 'close-loop' ? findLoop(ctx, BOOKKEEPING, change.loopId) : undefined;
      if (loop?.closedBy === id) updateLoop(ctx, { ...loop, state: 'open', closedAt: null, closedBy: null });
    },
  },
};
