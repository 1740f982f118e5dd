import { type forgetMethods, type Forgetting, isNothing } from '#shared/api/forget.ts';
import type { Context, Feature, Task, Work } from '../kernel/index.ts';
import { finishForgetting, oweScrub } from '../maintenance/index.ts';
import { carryOut } from './carry-out.ts';
import { describePlan, planForgetting, type Request } from './plan.ts';

const PREVIEW: Task<Request, Forgetting> = {
  name: 'forget-preview',
  run: (ctx, request) => ctx.store.snapshot(() => describePlan(ctx, planForgetting(ctx, request))),
};

const FORGET: Task<Request, Forgetting> = {
  name: 'forget',
  title: 'Forgetting',
  async run(ctx, request, work) {
    function forget(): { forgotten: Forgetting; spared: string[] } {
      work.progress('Finding all that came of it');
      const plan = planForgetting(ctx, request);
      const forgotten = describePlan(ctx, plan);
      work.progress('Removing it');
      carryOut(ctx, plan, work);
      // A mistyped phrase must not cost the backups.
      if (request.target.kind !== 'phrase' || !isNothing(forgotten)) oweScrub(ctx, plan.sparedBackups);
      return { forgotten, spared: plan.sparedBackups };
    }
    const { forgotten, spared } = await work.alone(() => ctx.store.transaction(forget));
    await finishForgetting(ctx, work);
    const kept = ctx.dataFolder.backups().find(({ file }) => spared.includes(file));
    if (kept) {
      const body = `What was forgotten was not found in them. The newest is ${kept.file}`;
      ctx.emit({ type: 'notice', title: 'The backups of an earlier store were kept', body });
    }
    return forgotten;
  },
};

/** Takes it out of the store, with all that came of it. The file's bytes and the backups are left as they are. */
export function unlearn(ctx: Context, request: Request, work: Work): void {
  carryOut(ctx, planForgetting(ctx, request), work);
}

export const forgetFeature: Feature<typeof forgetMethods> = {
  handlers: {
    'forget.preview': (ctx, request, { signal }) => ctx.maintain(PREVIEW, request, signal),
    'forget.apply': (ctx, request, { signal }) => ctx.maintain(FORGET, request, signal),
  },
  tasks: [PREVIEW, FORGET],
};
