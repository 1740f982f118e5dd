import type { Block, BlockState } from '#shared/memory.ts';
import type { Instant } from '#shared/time.ts';
import { BIRTH_WEIGHT } from '#shared/weight.ts';
import { BOOKKEEPING, getBlock, insertVersion, updateState } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { safeToStore } from '../secrets/index.ts';
import { insertBlock, type NewBlock } from './blocks.ts';

export function stateOf({
  level,
  tier,
  type,
  status,
  text,
  scope,
  confidence,
  validFrom,
  validUntil,
}: BlockState): BlockState {
  return { level, tier, type, status, text, scope, confidence, validFrom, validUntil };
}

function keepVersion(ctx: Context, block: Block, at: Instant): Block {
  insertVersion(ctx, {
    ...stateOf(block),
    blockId: block.id,
    version: block.version,
    verdictId: block.verdictId,
    at,
  });
  return block;
}

/** For the gate alone. */
export function createByVerdict(ctx: Context, verdictId: string, fields: Omit<NewBlock, 'origin'>): Block {
  return keepVersion(ctx, insertBlock(ctx, { ...fields, tier: 'ltm', origin: 'verdict', verdictId }), ctx.clock.now());
}

/** For the gate alone. The state that it replaces stays in the block's history. */
export function changeByVerdict(ctx: Context, verdictId: string, id: string, changes: Partial<BlockState>): Block {
  const now = ctx.clock.now();
  const before = getBlock(ctx, BOOKKEEPING, id);
  if (before.verdictId === null) keepVersion(ctx, before, before.storedAt);
  const state = stateOf({ ...before, ...changes });
  const believed = state.tier === 'ltm' && state.status === 'active';
  // A block that changes tier starts afresh, or an old memory would be archived as soon as it was demoted.
  const fresh =
    state.tier === before.tier ? before : { baseWeight: Math.max(before.baseWeight, BIRTH_WEIGHT), reinforcedAt: now };
  updateState(ctx, {
    ...state,
    text: safeToStore(state.text),
    believedFrom: before.believedFrom ?? (believed ? now : null),
    believedUntil: believed || before.believedFrom === null ? null : (before.believedUntil ?? now),
    baseWeight: fresh.baseWeight,
    reinforcedAt: fresh.reinforcedAt,
    verdictId,
    id,
  });
  return keepVersion(ctx, getBlock(ctx, BOOKKEEPING, id), now);
}
