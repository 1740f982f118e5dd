import type { Attachment } from '#shared/attachment.ts';
import type { Passage } from '#shared/api/attachments.ts';

export interface GivenFile {
  name: string;
  base64: string;
}

/** A file as it is stored and sent. */
export interface ReadFile extends Omit<Attachment, 'id' | 'size' | 'hasText'> {
  bytes: Uint8Array;
  thumbnail: Uint8Array | null;
  /** Joined, those of a page or of a file with no pages are its text exactly. */
  passages: Omit<Passage, 'id'>[];
  /** The kinds of secret that were masked in it. */
  masked: string[];
}

/** Rejects with a `ReverieError` that names the file and the cause. */
export type AttachmentReader = (file: GivenFile, signal: AbortSignal) => Promise<ReadFile>;
