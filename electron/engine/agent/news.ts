import type { Block } from '#shared/memory.ts';
import type { Context } from '../kernel/index.ts';
import { isUnfinished } from '../threads/index.ts';
import { reportText, takeReport, unreportedForks } from './forks/reports.ts';
import { notify } from './inbox.ts';

/** Puts the results of forks that have ended, and that no call is waiting for, into their parent's transcript. */
export function deliverReports(ctx: Context, threadId: string): Block[] {
  return unreportedForks(ctx, threadId)
    .filter((fork) => !isUnfinished(fork))
    .map((fork) => {
      const report = takeReport(ctx, fork);
      // The system may keep a notification, so an incognito fork raises none.
      if (fork.state !== 'cancelled' && !fork.incognito)
        ctx.emit({ type: 'notice', title: report.headline, threadId, desktop: true });
      return notify(ctx, threadId, reportText(report));
    });
}
