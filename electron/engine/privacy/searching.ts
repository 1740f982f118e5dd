import { type Audience, BOOKKEEPING, privateSeqs } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';

/** The blocks that must move no score of this audience's, and bring up no neighbour. */
export function hiddenSeqs(ctx: Context, audience: Audience): ReadonlySet<number> {
  return new Set(audience.client || ctx.hidesPrivateFrom?.(audience) ? privateSeqs(ctx, BOOKKEEPING) : []);
}
