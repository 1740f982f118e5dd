import { restartTurn } from '../agent/index.ts';
import { allDrafts, threadsAtWork } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { type Removal, takeOut } from '../maintenance/index.ts';
import { moveThread } from '../threads/index.ts';

/** Work in progress has copies of what it has read, in its prompt and in its process, so it starts again. */
function restartWork(ctx: Context): void {
  for (const { id, kind } of threadsAtWork(ctx)) {
    if (kind === 'job') moveThread(ctx, id, 'queued');
    else restartTurn(ctx, id);
  }
}

/** It needs a transaction around it, in which the removal holds. It gives the keys of the drafts that went. */
export function carryOut(ctx: Context, removal: Removal): string[] {
  const draftKeys = (): Set<string> => new Set(allDrafts(ctx).map(({ key }) => key));
  const before = draftKeys();
  restartWork(ctx);
  takeOut(ctx, [removal]);
  return [...before.difference(draftKeys())];
}
