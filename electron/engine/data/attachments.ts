import type { Passage } from '#shared/api/attachments.ts';
import type { SentFile } from '#shared/attachment.ts';
import { among, column, type IdList, insert, row, rows, value } from './query.ts';
import type { Audience } from './visibility.ts';

interface Contents {
  thumbnail: Uint8Array | null;
  bytes: Uint8Array;
}

const FILE = `attachment.id, messageId, name, kind, mediaType, size, width, attachment.height, pages, hasText`;
const FLAGS = { hasText: 'boolean' } as const;

export const insertAttachment = insert<SentFile & Contents>('attachment');
export const insertPassage = insert<{ blockId: string; attachmentId: string; page: number | null }>('passage');

/** In the order in which they were attached. */
export const attachmentsOf = rows<SentFile, [messageIds: IdList]>(
  `SELECT ${FILE} FROM attachment WHERE messageId ${among()} ORDER BY +rowid`,
  FLAGS,
);
/** Not those of a version that was left. */
export const attachmentsInThreads = rows<SentFile, [Audience, threadIds: IdList]>(
  `SELECT ${FILE} FROM visible(memory_block) AS message CROSS JOIN attachment ON messageId = message.id
   WHERE threadId ${among()} AND level = 'message' AND position IS NOT NULL ORDER BY +attachment.rowid`,
  FLAGS,
);
export const attachmentHolding = row<SentFile, [blockId: string]>(
  `SELECT ${FILE} FROM passage CROSS JOIN attachment ON attachment.id = attachmentId WHERE blockId = ?`,
  FLAGS,
);
export const attachmentBytes = value<Buffer, [id: string]>('SELECT bytes FROM attachment WHERE id = ?');
export const attachmentThumbnail = value<Buffer, [id: string]>('SELECT thumbnail FROM attachment WHERE id = ?');
export const passagesOf = rows<Passage, [Audience, attachmentId: string]>(
  `SELECT block.id, page, text FROM passage CROSS JOIN visible(memory_block) AS block ON block.id = blockId
   WHERE attachmentId = ? ORDER BY +seq`,
);

// Forgetting

/** Every passage of each file that these blocks carry or are part of. A file's bytes hold them all, so it goes whole. */
export const passagesGoingWith = column<string, [{ ids: IdList }]>(
  `SELECT blockId FROM passage WHERE attachmentId IN (
     SELECT id FROM attachment WHERE messageId ${among('@ids')}
     UNION SELECT attachmentId FROM passage WHERE blockId ${among('@ids')})`,
);
/** The same file in its conversation's other messages, as an edit leaves it. */
export const copiesOfFilesAmong = column<string, [Audience, { ids: IdList }]>(
  `SELECT copy.id FROM attachment AS file CROSS JOIN visible(memory_block) AS own ON own.id = file.id
   CROSS JOIN visible(memory_block) AS other ON other.threadId = own.threadId AND other.level = 'message'
   CROSS JOIN attachment AS copy ON copy.id = other.id AND copy.size = file.size AND copy.bytes = file.bytes
   WHERE file.id IN (SELECT attachmentId FROM passage WHERE blockId ${among('@ids')})`,
);
export const messagesCarrying = column<string, [attachmentIds: IdList]>(
  `SELECT DISTINCT +messageId FROM attachment WHERE id ${among()}`,
);
/** What a model said on being shown an image or a scan. It has no words by which a retelling could be recognised. */
export const answersDescribing = column<string, [Audience, attachmentIds: IdList]>(
  `SELECT DISTINCT said.id FROM attachment CROSS JOIN visible(memory_block) AS asked ON asked.id = attachment.messageId
   CROSS JOIN visible(memory_block) AS said ON said.threadId = asked.threadId AND said.level = 'message'
   CROSS JOIN answer ON answer.messageId = said.id CROSS JOIN json_each(askedIds) AS each ON each.value = asked.id
   WHERE attachment.id ${among()} AND NOT hasText`,
);
