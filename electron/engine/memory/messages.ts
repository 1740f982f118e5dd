import type { Block, Role } from '#shared/memory.ts';
import { localUtcOffset } from '#shared/time.ts';
import type { Context } from '../kernel/index.ts';
import { takePlace } from '../threads/index.ts';
import { insertBlock, selectBlocks } from './blocks.ts';

export type NewMessage = Pick<Block, 'text' | 'origin'> & {
  threadId: string;
  role: Role;
  unlisted?: boolean;
} & Partial<Pick<Block, 'speaker' | 'externalId' | 'importId' | 'createdAt' | 'utcOffset' | 'madeBy'>>;

/** It takes its thread's scope, and is unlisted if the thread is incognito. */
export function appendMessage(ctx: Context, message: NewMessage): Block {
  const write = (): Block => {
    const createdAt = message.createdAt ?? ctx.clock.now();
    const { position, scope, incognito } = takePlace(ctx, message.threadId, createdAt);
    return insertBlock(ctx, {
      // Field by field: spreading it was a twentieth of an import's time.
      text: message.text,
      origin: message.origin,
      threadId: message.threadId,
      role: message.role,
      speaker: message.speaker,
      externalId: message.externalId,
      importId: message.importId,
      madeBy: message.madeBy,
      level: 'message',
      type: 'message',
      status: message.unlisted || incognito ? 'unlisted' : 'active',
      position,
      scope,
      createdAt,
      utcOffset: message.createdAt === undefined ? localUtcOffset(createdAt) : message.utcOffset,
    });
  };
  // A savepoint for each message would make FTS5 flush each one, and slow an import down severalfold.
  return ctx.store.db.inTransaction ? write() : ctx.store.transaction(write);
}

/** A thread's messages from one position to another, both included, in order. Unlisted ones are among them. */
export function messagesBetween(
  ctx: Context,
  threadId: string,
  first: number,
  last = Number.MAX_SAFE_INTEGER,
): Block[] {
  return selectBlocks(
    ctx,
    `threadId = ? AND level = 'message' AND position BETWEEN ? AND ? ORDER BY position`,
    threadId,
    first,
    last,
  );
}

/** The `count` messages that come before a position, or that end the thread, in order. */
export function messagesBefore(
  ctx: Context,
  threadId: string,
  count: number,
  position = Number.MAX_SAFE_INTEGER,
): Block[] {
  return selectBlocks(
    ctx,
    `threadId = ? AND level = 'message' AND position < ? ORDER BY position DESC LIMIT ?`,
    threadId,
    position,
    count,
  ).reverse();
}

export function messagesAfter(ctx: Context, threadId: string, count: number, position: number): Block[] {
  return selectBlocks(
    ctx,
    `threadId = ? AND level = 'message' AND position > ? ORDER BY position LIMIT ?`,
    threadId,
    position,
    count,
  );
}
