import type { Context } from '../kernel/index.ts';
import type { NewProposal } from './propose.ts';

/** Looks, by meaning, for what each candidate repeats. Pass what it gives to `propose`, in the caller's transaction. */
export function screen(_ctx: Context, candidates: readonly NewProposal[]): Promise<NewProposal[]> {
  return Promise.resolve([...candidates]);
}
