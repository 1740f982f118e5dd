import { hasCode, toFailure } from '#shared/errors.ts';
import { indexInBulk, saveRefusal, saveTally, withLongLog } from '../data/index.ts';
import { type Context, type Outcome, perEngine, type Run } from '../kernel/index.ts';
import { emptyTrail, storeConversations, type Trail } from './conversations.ts';
import type { Destination } from './destination.ts';
import { joinLinks, storeNotes } from './memories.ts';
import { type Surroundings, surroundingsOf } from './note-plan.ts';
import { getImport } from './records.ts';
import { type Batch, giveWay, nameOf, scan } from './scan.ts';
import { type Tally, unread } from './tally.ts';
import { recordSync, versionsRead } from './watched-files.ts';

/** Who, in this host, is waiting for each import and wants to hear how far it is. */
export const listeners = perEngine(() => new Map<string, (batch: Batch, tally: Tally) => void>());

/** Each batch is committed with its keys and counts, so after a kill the files are simply read again. */
export async function runImport(ctx: Context, run: Run): Promise<Outcome> {
  const { id, paths, scope, options, watched, failure, tally: saved } = getImport(ctx, run.thread.subjectId ?? '');
  const versions = watched ? versionsRead(ctx, id) : undefined;
  const tally = { ...saved, ...unread(), formats: watched ? saved.formats : [] };
  const into = { id, name: nameOf(paths), scope, options, tally };
  const trail = emptyTrail();
  let around: Surroundings | undefined;
  try {
    if (failure) run.commit(() => saveRefusal(ctx, { id, refusal: null }));
    for await (const batch of scan(ctx, { paths, options, versions, prepare: true }, tally, run.signal, 'apart')) {
      await ctx.writable();
      const surroundings = (around ??= surroundingsOf(ctx, paths, batch.listed));
      withLongLog(ctx, () => storeBatch(ctx, run, batch, into, trail, surroundings));
      if (watched && batch.remarks) run.commit(() => recordSync(ctx, into, batch.listed, trail.threadIds));
      listeners(ctx).get(id)?.(batch, tally);
    }
  } catch (error) {
    // Trying again would not mend the files, so this is the import's result and no setback for the job.
    if (!hasCode(error, 'not-found', 'unknown-format', 'unreadable-file', 'too-large')) throw error;
    run.commit(() => saveRefusal(ctx, { id, refusal: toFailure(error) }));
  }
  while (run.commit(() => joinLinks(ctx))) await giveWay(run.signal);
  return 'done';
}

function storeBatch(
  ctx: Context,
  run: Run,
  { items }: Batch,
  into: Destination & { id: string },
  trail: Trail,
  around: Surroundings,
): void {
  // The fence is inside, and still rolls all of it back: outside, it would make this a savepoint, a quarter slower.
  indexInBulk(ctx, (terms) => {
    storeConversations(ctx, items, into, trail, terms);
    run.commit(() => saveTally(ctx, { id: into.id, tally: into.tally }));
  });
  const files = items.filter((item) => item.kind === 'notes');
  if (files.length === 0) return;
  run.commit(() => {
    for (const notes of files) storeNotes(ctx, notes, into, around);
    saveTally(ctx, { id: into.id, tally: into.tally });
  });
}
