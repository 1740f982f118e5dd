import { type Context, perEngine } from '../../kernel/index.ts';
import { type Claim, claimOf } from './claim.ts';

/** Something that has been said before: a memory, or a proposal that waits or was rejected. */
export interface Statement {
  id: string;
  text: string;
  as: 'known' | 'rejected';
  claim: Claim;
}

const CLAIMS_KEPT = 50_000;
const claims = perEngine(() => new Map<string, Claim>());

/** `sql` selects `id` and `text`. */
export function statements(ctx: Context, as: Statement['as'], sql: string): Statement[] {
  const read = claims(ctx);
  if (read.size > CLAIMS_KEPT) read.clear();
  return ctx.store.all<{ id: string; text: string }>(sql).map(({ id, text }) => {
    const claim = read.get(text) ?? claimOf(text);
    read.set(text, claim);
    return { id, text, as, claim };
  });
}
