import { mendVersions, restartTurn } from '../agent/index.ts';
import { mendTree } from '../consolidation/index.ts';
import {
  blankedTitles,
  BOOKKEEPING,
  dropWhatCameWith,
  erase,
  findThread,
  FORGOTTEN,
  threadsAtWork,
  titledOpenings,
} from '../data/index.ts';
import { type Context, preview, type Work } from '../kernel/index.ts';
import { moveThread, updateThread } from '../threads/index.ts';
import type { Plan } from './plan.ts';

const TITLE_CHARS = 60;

/** Work in progress has copies of what it has read, in its prompt and in its process, so it starts again. */
function restartWork(ctx: Context): void {
  for (const { id, kind } of threadsAtWork(ctx)) {
    if (kind === 'job') moveThread(ctx, id, 'queued');
    else restartTurn(ctx, id);
  }
}

/** A title is the start of a first message, and may end in half a word, which no search for the word would find. */
function blankCopiedTitles(ctx: Context, blockIds: ReadonlySet<string>): void {
  for (const { id, title, text } of titledOpenings(ctx, BOOKKEEPING, blockIds))
    if (preview(text).startsWith(title.replace(/…$/, ''))) updateThread(ctx, id, { title: FORGOTTEN });
}

/** It needs a transaction around it, and around the making of the plan. */
export function carryOut(ctx: Context, { named, reach, ...plan }: Plan, work: Work): void {
  restartWork(ctx);
  blankCopiedTitles(ctx, reach.blockIds);
  erase(ctx, { ...plan, blockIds: reach.blockIds });
  if (named.importId !== null) dropWhatCameWith(ctx, 'import', named.importId);
  for (const id of reach.threadIds) if (findThread(ctx, id)) mendTree(ctx, id);
  for (const id of reach.threadIds) mendVersions(ctx, id);
  for (const { id, opening } of blankedTitles(ctx, BOOKKEEPING))
    updateThread(ctx, id, { title: preview(opening ?? 'Untitled', TITLE_CHARS) });
  work.settle();
  for (const file of plan.scratchFiles) ctx.dataFolder.remove(file);
}
