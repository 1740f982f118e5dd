import type { ImportPreview, ImportRequest } from '#shared/api/imports.ts';
import { type Context, preview } from '../kernel/index.ts';
import { safeToStore } from '../secrets/index.ts';
import { changeTo, takingBack } from './changes.ts';
import { knownThread } from './conversations.ts';
import { FORGOTTEN_BEFORE, knownOf } from './ledger.ts';
import { planNotes, type Surroundings, surroundingsOf } from './note-plan.ts';
import type { Notes, Stretch } from './reading/batches.ts';
import { emptyRemarks, firstLinesOf, questionsOf } from './reading/remarks.ts';
import { sourcesOf } from './records.ts';
import { scan } from './scan.ts';
import { countMessage, countSkip, countsOf, emptyTally, reportOf } from './tally.ts';

const EXAMPLES = 5;

/** Counts what an import would add, and writes nothing. */
export async function previewImport(ctx: Context, request: ImportRequest, signal: AbortSignal): Promise<ImportPreview> {
  const { paths, options } = sourcesOf(ctx, request);
  const tally = emptyTally();
  const examples: ImportPreview['examples'] = [];
  // 48 bits of each key are enough to count by, in a fraction of the memory.
  const met = new Set<number>();
  const isFirst = (key: string): boolean => met.size < met.add(Buffer.from(key, 'base64url').readUIntBE(0, 6)).size;
  const show = (kind: 'conversation' | 'memory', text: string): void => {
    if (examples.length < EXAMPLES) examples.push({ kind, text: preview(safeToStore(text), 120) });
  };

  function countNotes(notes: Notes, around: Surroundings): void {
    const { steps, dropped } = planNotes(ctx, notes, around);
    tally.updated += dropped;
    for (const { is, memory } of steps) {
      if (is === 'forgotten') countSkip(tally, FORGOTTEN_BEFORE, notes.file);
      else tally.seen++;
      if (is !== 'new' || !isFirst(memory.key)) continue;
      tally.memories++;
      show('memory', memory.text);
    }
  }

  function countStretch(stretch: Stretch): void {
    const [known, before] = [knownOf(ctx, stretch.messages), tally.messages];
    for (const message of stretch.messages) {
      tally.seen++;
      const stored = known.get(message.key);
      if (stored && changeTo(ctx, stored, message, stretch, options)) tally.updated++;
      if (!stored && isFirst(message.key)) countMessage(tally, message);
    }
    if (tally.messages === before || !isFirst(stretch.key)) return;
    if (knownThread(ctx, stretch) === undefined) tally.conversations++;
    show('conversation', stretch.title);
  }

  let remarks = emptyRemarks();
  let around: Surroundings | undefined;
  for await (const { items, file, share, ...batch } of scan(ctx, { paths, options }, tally, signal, 'apart')) {
    for (const item of items) {
      if (item.kind === 'notes') countNotes(item, (around ??= surroundingsOf(ctx, paths, batch.listed)));
      else if (item.kind === 'conversation') countStretch(item);
      else if (takingBack(ctx, item)?.retires) tally.updated++;
    }
    remarks = batch.remarks ?? remarks;
    ctx.emit({ type: 'imports.progress', ticket: request.ticket ?? null, file, share, counts: countsOf(tally) });
  }
  return {
    id: null,
    ...reportOf(tally),
    examples,
    firstLines: firstLinesOf(remarks),
    questions: questionsOf(remarks, options),
  };
}
