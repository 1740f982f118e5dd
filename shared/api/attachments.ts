import { z } from 'zod';
import type { Attachment, SentFile } from '../attachment.ts';
import { LIMITS } from '../limits.ts';
import { Id, Name } from '../memory.ts';
import { method, USER } from './method.ts';

/** A file that has been read, and waits for its message. */
export interface HeldFile extends Attachment {
  /** Of an image, as a data URL. */
  thumbnail: string | null;
}

/** A stretch of a document's text. It is a block, so it can be recalled and cited. */
export interface Passage {
  id: string;
  /** Null in a file that has no pages. */
  page: number | null;
  text: string;
}

export const attachmentsMethods = {
  /** Reads a file, or says why it cannot. It is held in memory, and stored only when `chat.send` names its id. */
  'attachments.add': method(
    USER,
    z.object({ name: Name, base64: z.string().max(LIMITS.requestBytes) }),
  ).returns<HeldFile>(),
  /** Those of these files that are still held, for a window that was reloaded. */
  'attachments.held': method(USER, z.object({ ids: z.array(Id).max(LIMITS.idsPerCall) })).returns<HeldFile[]>(),
  /** Lets go of files that will not be sent. */
  'attachments.discard': method(USER, z.object({ ids: z.array(Id).max(LIMITS.idsPerCall) })).returns(),
  /** The file that a block is a passage of, if it is one. */
  'attachments.holding': method(USER, z.object({ blockId: Id }))
    .reads('memory')
    .returns<SentFile | null>(),
  // A file that was sent never changes, so these rest on no topic.
  'attachments.thumbnail': method(USER, z.object({ id: Id }))
    .reads()
    .returns<string | null>(),
  'attachments.passages': method(USER, z.object({ id: Id }))
    .reads()
    .returns<Passage[]>(),
  'attachments.bytes': method(USER, z.object({ id: Id }))
    .reads()
    .returns<{ base64: string }>(),
};
