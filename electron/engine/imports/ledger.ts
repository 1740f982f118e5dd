import { BOOKKEEPING, IDENTITY, keyState, recordKey } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';

/** Whether it has been imported, even if it has been forgotten or rejected since. */
export function isKnown(ctx: Context, key: string): boolean {
  const state = keyState(ctx, BOOKKEEPING, key);
  return state !== undefined && (state.held || !state.released);
}

export function recordIdentity(ctx: Context, identity: string | undefined, blockSeq: number): void {
  if (identity !== undefined) recordKey(ctx, IDENTITY + identity, blockSeq);
}

/** Whether it was forgotten, and would come back only because an edit to its file has given it a new key. */
export function wouldComeBack(ctx: Context, { key, identity }: { key: string; identity?: string }): boolean {
  const state = identity === undefined ? undefined : keyState(ctx, BOOKKEEPING, IDENTITY + identity);
  return state !== undefined && !state.held && !state.released && !isKnown(ctx, key);
}
