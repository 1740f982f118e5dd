import { ReverieError } from './errors.ts';

const MB = 1_000_000;

export const ATTACHMENT_LIMITS = {
  /** Of one file, and of all that a message or a request carries. As base64, that fits a call and Claude's request. */
  bytes: 20 * MB,
  perMessage: 10,
  textChars: 2_000_000,
} as const;

export type AttachmentKind = 'image' | 'pdf' | 'word' | 'text';

/** A file that is sent with a message, without its contents. */
export interface Attachment {
  /** Once it is sent, this is also the id of its first passage, so forgetting that block forgets the file. */
  id: string;
  name: string;
  kind: AttachmentKind;
  mediaType: string;
  size: number;
  /** Of an image, after scaling. */
  width: number | null;
  height: number | null;
  /** Of a PDF. */
  pages: number | null;
  /** False for an image or a scan, which a model can only look at. */
  hasText: boolean;
}

export interface SentFile extends Attachment {
  messageId: string;
}

/** What a conversation's model takes beside text. */
export interface Sight {
  /** Null if there is no chat model. */
  model: string | null;
  images: boolean;
  pdfs: boolean;
}

export function canSee({ images, pdfs }: Sight, { kind }: Pick<Attachment, 'kind'>): boolean {
  return kind === 'image' ? images : kind === 'pdf' && pdfs;
}

/** Why some of these files would mean nothing to the model, or null. */
export function whyUnseen(sight: Sight, files: readonly Attachment[]): string | null {
  const unseen = files.filter((file) => !file.hasText && !canSee(sight, file));
  if (unseen.length === 0) return null;
  const names = unseen.map(({ name }) => name).join(', ');
  const what = unseen.every(({ kind }) => kind === 'image') ? 'images' : 'scanned pages';
  return sight.model === null
    ? `There is no chat model to see ${what}. Choose one in Settings, or leave out ${names}.`
    : `${sight.model} cannot see ${what}. Choose a model that can, or leave out ${names}.`;
}

/** A caller checks this before it reads a file, since a much larger one would not fit in a call. */
export function checkFileSize(name: string, size: number): void {
  if (size <= ATTACHMENT_LIMITS.bytes) return;
  throw new ReverieError(
    'too-large',
    `${name} is ${Math.ceil(size / MB)} MB, and the limit is ${ATTACHMENT_LIMITS.bytes / MB} MB. Attach a part of it.`,
  );
}

export function checkLoad(files: readonly Pick<Attachment, 'size'>[]): void {
  const { bytes, perMessage } = ATTACHMENT_LIMITS;
  if (files.length <= perMessage && files.reduce((sum, { size }) => sum + size, 0) <= bytes) return;
  throw new ReverieError(
    'too-large',
    `A message can carry ${perMessage} files, and ${bytes / MB} MB in all. Send the rest in another.`,
  );
}

/** The text of a message that is only files, by which it is titled, routed and summarised. */
export function wordsForFiles(files: readonly Pick<Attachment, 'name'>[]): string {
  return `Attached: ${files.map(({ name }) => name).join(', ')}`;
}
