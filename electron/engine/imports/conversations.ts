import { LIMITS } from '#shared/limits.ts';
import type { Block } from '#shared/memory.ts';
import { BOOKKEEPING, recordConversation, recordKey, threadOfConversation, threadOfMessage } from '../data/index.ts';
import { type Context, storable } from '../kernel/index.ts';
import { appendMessage } from '../memory/index.ts';
import { createThread } from '../threads/index.ts';
import { countMasking, type Destination, label, projectScope } from './destination.ts';
import { isKnown, recordIdentity } from './ledger.ts';
import type { FoundConversation } from './reading/found.ts';
import { countMessage } from './tally.ts';

/** The thread that an earlier import made for this conversation. */
export function knownThread(
  ctx: Context,
  { key, keyedByOpening, messages: [first] }: FoundConversation,
): string | undefined {
  return (
    threadOfConversation(ctx, key) ??
    (keyedByOpening && first ? threadOfMessage(ctx, BOOKKEEPING, first.key) : null) ??
    undefined
  );
}

/** Adds the messages that are new. A conversation with none gets no thread. */
export function storeConversation(
  ctx: Context,
  conversation: FoundConversation & { title: string },
  into: Destination,
): Block[] {
  const { id: importId, tally } = into;
  const origin = importId === null ? 'hook' : 'import';
  const added: Block[] = [];
  let threadId = knownThread(ctx, conversation);
  let said = conversation.messages.find((message) => message.said)?.said;
  for (const message of conversation.messages) {
    tally.seen++;
    said = message.said ?? said;
    if (isKnown(ctx, message.key)) continue;
    const createdAt = said?.at ?? ctx.clock.now();
    if (threadId === undefined) {
      // A known opening with no thread was forgotten, title and all, unless this is a resumed coding session.
      const title =
        message !== conversation.messages[0] && !conversation.project ? 'Imported conversation' : conversation.title;
      const scope = into.scope ?? projectScope(ctx, conversation.project);
      threadId = createThread(ctx, {
        kind: 'conversation',
        origin,
        importId,
        title,
        scope,
        createdAt,
      }).id;
      tally.conversations++;
    }
    const block = appendMessage(ctx, {
      threadId,
      importId,
      origin,
      role: message.role,
      speaker: label(message.speaker),
      externalId: message.externalId && storable(message.externalId.slice(0, LIMITS.nameChars)),
      text: message.text,
      createdAt,
      utcOffset: said?.utcOffsetMinutes,
    });
    recordKey(ctx, message.key, block.seq);
    recordIdentity(ctx, message.identity, block.seq);
    added.push(block);
    countMessage(tally, message);
    countMasking(tally, message.text, block);
  }
  if (threadId !== undefined) recordConversation(ctx, conversation.key, threadId);
  return added;
}
