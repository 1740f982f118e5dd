import type { Attachment, SentFile } from '#shared/attachment.ts';
import { ReverieError } from '#shared/errors.ts';
import type { Block } from '#shared/memory.ts';
import {
  addSources,
  ancestorsOf,
  anyPrivateAmong,
  attachmentBytes,
  attachmentsInThreads,
  attachmentsOf,
  attachmentThumbnail,
  BOOKKEEPING,
  getBlock,
  getThread,
  insertAttachment,
  insertPassage,
  markPrivate,
  passagesOf,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { insertBlock } from '../memory/index.ts';
import type { ReadFile } from '../ports/attachment-reader.ts';

type WholeFile = Omit<Attachment, 'id'> & Pick<ReadFile, 'bytes' | 'thumbnail' | 'passages'>;

/** What a citation calls a passage. */
function labelOf({ name, passages }: WholeFile, page: number | null, index: number): string {
  if (page !== null) return `${name}, page ${page}`;
  return passages.length > 1 ? `${name}, part ${index + 1}` : name;
}

function keepFile(ctx: Context, message: Block, file: WholeFile): void {
  const { name, kind, mediaType, size, width, height, pages, hasText, thumbnail, bytes } = file;
  const { threadId, scope, status, createdAt, utcOffset } = message;
  const passages = hasText ? file.passages : [{ page: null, text: `An attached ${kind}, ${name}` }];
  let attachmentId: string | undefined;
  for (const [index, { page, text }] of passages.entries()) {
    const { id } = insertBlock(ctx, {
      level: 'message',
      type: 'message',
      origin: 'chat',
      role: 'document',
      speaker: labelOf(file, page, index),
      text,
      threadId,
      scope,
      status,
      createdAt,
      utcOffset,
    });
    const messageId = message.id;
    if (attachmentId === undefined)
      insertAttachment(ctx, {
        id,
        messageId,
        name,
        kind,
        mediaType,
        size,
        width,
        height,
        pages,
        hasText,
        thumbnail,
        bytes,
      });
    // By these, a private mark on the message spreads to its files, and one on a file to all of its passages.
    const sourceIds = attachmentId === undefined ? [messageId] : [messageId, attachmentId];
    addSources(
      ctx,
      id,
      sourceIds.map((blockId) => ({ blockId, quote: null })),
    );
    attachmentId ??= id;
    insertPassage(ctx, { blockId: id, attachmentId, page });
  }
}

/** It needs the transaction in which the message is stored. */
export function keepFiles(ctx: Context, message: Block, files: readonly WholeFile[]): void {
  for (const file of files) keepFile(ctx, message, file);
}

export function bytesOf(ctx: Context, id: string): Buffer {
  const bytes = attachmentBytes(ctx, id);
  if (!bytes) throw new ReverieError('not-found', 'There is no such file. It may have been forgotten.');
  return bytes;
}

/** Gives a message its own copy of another's files, so that either can be left or forgotten alone. */
export function copyAttachments(ctx: Context, fromMessageId: string, toMessageId: string): void {
  const files = attachmentsOf(ctx, [fromMessageId]).map((file) => ({
    ...file,
    bytes: bytesOf(ctx, file.id),
    thumbnail: attachmentThumbnail(ctx, file.id),
    passages: passagesOf(ctx, BOOKKEEPING, file.id),
  }));
  ctx.store.transaction(() => {
    keepFiles(ctx, getBlock(ctx, BOOKKEEPING, toMessageId), files);
    for (const [index, { id }] of attachmentsOf(ctx, [toMessageId]).entries()) {
      const copied = files[index]?.passages.map((passage) => passage.id) ?? [];
      if (anyPrivateAmong(ctx, copied) && !anyPrivateAmong(ctx, [id])) markPrivate(ctx, id, 'user');
    }
  });
}

/** A thread's own, and for a fork those of the threads above it. Oldest first. */
export function attachmentsSeenBy(ctx: Context, threadId: string): SentFile[] {
  const above = ancestorsOf(ctx, getThread(ctx, threadId)).map(({ id }) => id);
  return attachmentsInThreads(ctx, BOOKKEEPING, [threadId, ...above]);
}

/** For code to read: the text of each that has any, as UTF-8 however it was saved. Of two with one name, the newer. */
export function filesOf(ctx: Context, threadId: string): { name: string; bytes: Uint8Array }[] {
  const newest = new Map(attachmentsSeenBy(ctx, threadId).map((file) => [file.name, file]));
  const textOf = (id: string): string =>
    passagesOf(ctx, BOOKKEEPING, id)
      .map(({ text, page }, index, all) => (index > 0 && page !== all[index - 1]?.page ? `\n\n${text}` : text))
      .join('');
  return [...newest.values()].flatMap(({ id, name, hasText }) =>
    hasText ? { name, bytes: Buffer.from(textOf(id)) } : [],
  );
}
