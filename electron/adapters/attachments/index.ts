import { checkFileSize } from '#shared/attachment.ts';
import { ReverieError } from '#shared/errors.ts';
import type { GivenFile, ReadFile } from '../../engine/ports/attachment-reader.ts';
import { formatOf } from './formats.ts';

/** On the caller's thread, which it can keep busy for seconds. Each reader is large, so only the one needed is loaded. */
export async function readAttachment({ name, base64 }: GivenFile): Promise<ReadFile> {
  const content = Buffer.from(base64, 'base64');
  checkFileSize(name, content.length);
  if (content.length === 0) throw new ReverieError('unreadable-file', `${name} is empty.`);
  const format = formatOf(name, content);
  if (format !== 'pdf' && format !== 'word' && format !== 'other')
    return (await import('./image.ts')).readImage(name, content, format);
  const { readPdfFile, readWordFile, readTextFile } = await import('./document.ts');
  return { pdf: readPdfFile, word: readWordFile, other: readTextFile }[format](name, content);
}
