import type { Block } from '#shared/memory.ts';
import type { Thread } from '#shared/thread.ts';
import { MINUTE } from '#shared/time.ts';
import type { Context } from '../engine/kernel/index.ts';
import type { NewMessage } from '../engine/memory/blocks.ts';
import { appendMessage } from '../engine/memory/index.ts';
import { createThread } from '../engine/threads/index.ts';
import type { NewThread } from '../engine/threads/lifecycle.ts';

export type Turn = string | (Pick<NewMessage, 'text'> & Partial<NewMessage>);

/** A conversation that has already happened. Plain strings take turns, the user first, a minute apart from `createdAt`. */
export function pastConversation(
  ctx: Context,
  turns: readonly Turn[],
  fields: Partial<NewThread> = {},
): { thread: Thread; messages: Block[] } {
  return ctx.store.transaction(() => {
    const createdAt = fields.createdAt ?? ctx.clock.now() - turns.length * MINUTE;
    const thread = createThread(ctx, { kind: 'conversation', title: 'A conversation', ...fields, createdAt });
    const messages = turns.map((turn, index) =>
      appendMessage(ctx, {
        threadId: thread.id,
        origin: thread.origin,
        role: index % 2 === 0 ? 'user' : 'assistant',
        createdAt: createdAt + index * MINUTE,
        ...(typeof turn === 'string' ? { text: turn } : turn),
      }),
    );
    return { thread, messages };
  });
}
