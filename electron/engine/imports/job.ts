import { hasCode, toFailure } from '#shared/errors.ts';
import { indexInBulk, saveRefusal, saveTally } from '../data/index.ts';
import { type Context, type Outcome, perEngine, type Run } from '../kernel/index.ts';
import { storeConversation } from './conversations.ts';
import type { Destination } from './destination.ts';
import { joinLinks, storeMemory } from './memories.ts';
import { getImport } from './records.ts';
import { type Batch, giveWay, nameOf, scan } from './scan.ts';
import { type Tally, unread } from './tally.ts';

/** Who, in this host, is waiting for each import and wants to hear how far it is. */
export const watchers = perEngine(() => new Map<string, (batch: Batch, tally: Tally) => void>());

/** Each batch is committed with its keys and counts, so after a kill the files are simply read again. */
export async function runImport(ctx: Context, run: Run): Promise<Outcome> {
  const { id, paths, scope, tally: saved } = getImport(ctx, run.thread.subjectId ?? '');
  const tally = { ...saved, ...unread() };
  const into = { id, name: nameOf(paths), scope, tally };
  try {
    for await (const batch of scan(ctx, paths, tally, run.signal)) {
      await ctx.writable();
      storeBatch(ctx, run, batch, into);
      watchers(ctx).get(id)?.(batch, tally);
    }
  } catch (error) {
    // Trying again would not mend the files, so this is the import's result and no setback for the job.
    if (!hasCode(error, 'not-found', 'unknown-format', 'unreadable-file', 'too-large')) throw error;
    run.commit(() => saveRefusal(ctx, { id, refusal: toFailure(error) }));
  }
  while (run.commit(() => joinLinks(ctx))) await giveWay(run.signal);
  return 'done';
}

function storeBatch(ctx: Context, run: Run, { items }: Batch, into: Destination & { id: string }): void {
  // The fence is inside, and still rolls all of it back: outside, it would make this a savepoint, a quarter slower.
  indexInBulk(ctx, () => {
    for (const item of items) if (item.kind === 'conversation') storeConversation(ctx, item, into);
    run.commit(() => saveTally(ctx, { id: into.id, tally: into.tally }));
  });
  const memories = items.filter((item) => item.kind === 'memory');
  if (memories.length === 0) return;
  run.commit(() => {
    for (const memory of memories) storeMemory(ctx, memory, into);
    saveTally(ctx, { id: into.id, tally: into.tally });
  });
}
