import type { Block } from '#shared/memory.ts';
import { blockAt, BOOKKEEPING, indexInBulk } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { emptyTrail, knownThread, storeConversations } from './conversations.ts';
import { nameOf, scan } from './scan.ts';
import { emptyTally } from './tally.ts';

interface TakenIn {
  threadId: string | null;
  added: Block[];
}

/** Adds the new turns of a live transcript, under the keys that an import would give them, so neither doubles the other. */
export async function takeInTranscript(
  ctx: Context,
  path: string,
  { scope = null, signal = new AbortController().signal }: { scope?: string | null; signal?: AbortSignal } = {},
): Promise<TakenIn> {
  const into = { id: null, name: nameOf([path]), scope, options: {}, tally: emptyTally() };
  const taken: TakenIn = { threadId: null, added: [] };
  const trail = emptyTrail();
  for await (const { items } of scan(ctx, { paths: [path], options: {} }, into.tally, signal, 'here')) {
    if (into.tally.formats.some((format) => format !== 'claude-code' && format !== 'codex')) break;
    await ctx.writable();
    const seqs = indexInBulk(ctx, (terms) => storeConversations(ctx, items, into, trail, terms));
    taken.added.push(...seqs.flatMap((seq) => blockAt(ctx, BOOKKEEPING, seq) ?? []));
    const last = items.findLast((item) => item.kind === 'conversation');
    if (last) taken.threadId = knownThread(ctx, last) ?? null;
  }
  return taken;
}
