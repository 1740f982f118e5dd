import { type forgetMethods, type Forgetting, isNothing } from '#shared/api/forget.ts';
import { MINUTE } from '#shared/time.ts';
import type { Context, Feature } from '../kernel/index.ts';
import { carryOut } from './carry-out.ts';
import { describePlan, planForgetting, type Request } from './plan.ts';
import { finishForgetting, oweScrub } from './scrub.ts';

export { finishForgetting, forgettingsSoFar } from './scrub.ts';

function previewForgetting(ctx: Context, request: Request): Forgetting {
  // A read transaction, so that it is of one moment and holds up no writer.
  return ctx.store.db.transaction(() => describePlan(ctx, planForgetting(ctx, request))).deferred();
}

/** Takes it out of the store, with all that came of it. The file's bytes and the backups are left as they are. */
export function unlearn(ctx: Context, request: Request): void {
  ctx.store.transaction(() => carryOut(ctx, planForgetting(ctx, request)));
}

function forget(ctx: Context, request: Request): Forgetting {
  const { forgotten, spared } = ctx.store.transaction(() => {
    const plan = planForgetting(ctx, request);
    const described = describePlan(ctx, plan);
    carryOut(ctx, plan);
    // A mistyped phrase must not cost the backups.
    if (request.target.kind !== 'phrase' || !isNothing(described)) oweScrub(ctx, plan.sparedBackups);
    return { forgotten: described, spared: plan.sparedBackups };
  });
  finishForgetting(ctx);
  const kept = ctx.dataFolder.backups().find(({ file }) => spared.includes(file));
  if (kept) {
    const body = `What was forgotten was not found in them. The newest is ${kept.file}`;
    ctx.emit({ type: 'notice', title: 'The backups of an earlier store were kept', body });
  }
  return forgotten;
}

export const forgetFeature: Feature<typeof forgetMethods> = {
  handlers: { 'forget.preview': previewForgetting, 'forget.apply': forget },
  chores: { scrub: { everyMs: 10 * MINUTE, run: finishForgetting } },
};
