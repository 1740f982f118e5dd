import { BOOKKEEPING, IDENTITY, type Keyed, keyState, knownAmong } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';

export const FORGOTTEN_BEFORE = 'something that you had forgotten, in a file that has changed since';

/** Whether it has been imported, even if it has been forgotten or rejected since. */
function isKnown(ctx: Context, key: string): boolean {
  const state = keyState(ctx, BOOKKEEPING, key);
  return state !== undefined && (state.held || !state.released);
}

/** Those that are known, by key, with their blocks. */
export function knownOf(ctx: Context, found: readonly { key: string }[]): Map<string, Keyed> {
  const keys = found.map(({ key }) => key);
  return new Map(knownAmong(ctx, BOOKKEEPING, keys).map((known) => [known.key, known]));
}

/** What an earlier version stored under another key keeps that key, and so is a duplicate. */
export function asStored<Found extends { key: string; formerKey?: string }>(ctx: Context, found: Found): Found {
  const { key, formerKey = key } = found;
  return formerKey !== key && isKnown(ctx, formerKey) ? { ...found, key: formerKey } : found;
}

/** Whether it was forgotten, and would come back only because an edit to its file has given it a new key. */
export function wouldComeBack(ctx: Context, key: string, identity: string | undefined): boolean {
  const state = identity === undefined ? undefined : keyState(ctx, BOOKKEEPING, IDENTITY + identity);
  return state !== undefined && !state.held && !state.released && !isKnown(ctx, key);
}
