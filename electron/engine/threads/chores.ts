import type { Chore, Context } from '../kernel/index.ts';
import { readMark, writeMark } from '../store/index.ts';

/** Its timer is a row, so of all the hosts that find a chore due, one runs it. */
export function runChoreIfDue(ctx: Context, name: string, chore: Chore): void {
  const mark = `chore:${name}`;
  // By distance, so that a clock which was set back does not stop the chore until it catches up.
  const due = (): boolean => Math.abs(ctx.clock.now() - readMark(ctx.store, mark)) >= chore.everyMs;
  if (!due()) return;
  const claimed = ctx.store.transaction(() => {
    if (!due()) return false;
    writeMark(ctx.store, mark, ctx.clock.now());
    return true;
  });
  if (claimed) chore.run(ctx);
}
