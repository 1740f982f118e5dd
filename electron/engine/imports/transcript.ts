import type { Block } from '#shared/memory.ts';
import type { Context } from '../kernel/index.ts';
import { knownThread, storeConversation } from './conversations.ts';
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
  const into = { id: null, name: nameOf([path]), scope, tally: emptyTally() };
  const taken: TakenIn = { threadId: null, added: [] };
  for await (const { items } of scan(ctx, [path], into.tally, signal)) {
    if (into.tally.formats.some((format) => format !== 'claude-code' && format !== 'codex')) break;
    await ctx.writable();
    for (const item of items) {
      if (item.kind !== 'conversation') continue;
      taken.added.push(...ctx.store.transaction(() => storeConversation(ctx, item, into)));
      taken.threadId = knownThread(ctx, item) ?? null;
    }
  }
  return taken;
}
