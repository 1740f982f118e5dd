import { hasCode, toFailure } from '#shared/errors.ts';
import { type Context, type Outcome, perEngine, type Run } from '../kernel/index.ts';
import { indexInBulk } from '../recall/index.ts';
import { storeConversation } from './conversations.ts';
import { joinLinks, storeMemory } from './memories.ts';
import { getImport, saveRefusal, saveTally } from './records.ts';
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
      run.commit(() => {
        indexInBulk(ctx, () => {
          for (const item of batch.items) if (item.kind === 'conversation') storeConversation(ctx, item, into);
        });
        // Not in bulk: each is checked against the index for what it repeats.
        for (const item of batch.items) if (item.kind === 'memory') storeMemory(ctx, item, into);
        saveTally(ctx, id, tally);
      });
      watchers(ctx).get(id)?.(batch, tally);
    }
  } catch (error) {
    // Trying again would not mend the files, so this is the import's result and no setback for the job.
    if (!hasCode(error, 'not-found', 'unknown-format', 'unreadable-file', 'too-large')) throw error;
    run.commit(() => saveRefusal(ctx, id, toFailure(error)));
  }
  while (run.commit(() => joinLinks(ctx))) await giveWay(run.signal);
  return 'done';
}
