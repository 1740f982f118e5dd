import type { ImportPreview, ImportRequest, ReadOptions } from '#shared/api/imports.ts';
import { type Context, preview } from '../kernel/index.ts';
import { safeToStore } from '../secrets/index.ts';
import { knownThread } from './conversations.ts';
import { isKnown } from './ledger.ts';
import { emptyRemarks, firstLinesOf, questionsOf } from './reading/remarks.ts';
import { scan } from './scan.ts';
import { countMessage, countsOf, emptyTally, reportOf } from './tally.ts';

const EXAMPLES = 5;

/** Counts what an import would add, and writes nothing. */
export async function previewImport(
  ctx: Context,
  { paths, ticket, encoding, me, dateOrder }: ImportRequest & ReadOptions,
  signal: AbortSignal,
): Promise<ImportPreview> {
  const tally = emptyTally();
  const [options, remarks] = [{ encoding, me, dateOrder }, emptyRemarks()];
  const examples: ImportPreview['examples'] = [];
  // 48 bits of each key are enough to count by, in a fraction of the memory.
  const met = new Set<number>();
  const isFirst = (key: string): boolean => met.size < met.add(Buffer.from(key, 'base64url').readUIntBE(0, 6)).size;
  const isNew = ({ key }: { key: string }): boolean => {
    tally.seen++;
    return !isKnown(ctx, key) && isFirst(key);
  };
  const show = (kind: 'conversation' | 'memory', text: string): void => {
    if (examples.length < EXAMPLES) examples.push({ kind, text: preview(safeToStore(text), 120) });
  };

  for await (const { items, file, share } of scan(ctx, paths, tally, signal, options, remarks)) {
    for (const item of items) {
      if (item.kind === 'memory') {
        if (!isNew(item)) continue;
        tally.memories++;
        show('memory', item.text);
        continue;
      }
      const added = item.messages.filter(isNew);
      for (const message of added) countMessage(tally, message);
      if (added.length === 0 || !isFirst(item.key)) continue;
      if (knownThread(ctx, item) === undefined) tally.conversations++;
      show('conversation', item.title);
    }
    ctx.emit({ type: 'imports.progress', ticket: ticket ?? null, file, share, counts: countsOf(tally) });
  }
  return {
    id: null,
    ...reportOf(tally),
    examples,
    firstLines: firstLinesOf(remarks),
    questions: questionsOf(remarks, options),
  };
}
