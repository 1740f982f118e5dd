import type { StoredCall } from '../../data/index.ts';
import { element } from '../../kernel/index.ts';
import { hasOpenWebCall } from '../../models/index.ts';
import type { ImagePart, ModelInfo, Part } from '../../ports/language-model.ts';
import type { ToolOutput } from '../../ports/tool-servers.ts';
import type { ToolCall } from '../tools/tool.ts';
import type { Turn } from '../turn.ts';

const EXTENSIONS: Record<string, string> = {
  'image/png': 'png',
  'image/jpeg': 'jpg',
  'image/gif': 'gif',
  'image/webp': 'webp',
  'audio/mpeg': 'mp3',
  'audio/wav': 'wav',
  'application/pdf': 'pdf',
  'application/gzip': 'gz',
  'text/plain': 'txt',
};
/** How each begins, in base64. A picture that is not what it claims to be would fail the whole request. */
const SIGNATURES = [
  ['iVBORw0KGg', 'image/png'],
  ['/9j/', 'image/jpeg'],
] as const;
/** Inside what every model's service takes in one request. */
const MOST = { pictures: 8, base64Chars: 5_000_000, pixelsASide: 8000 } as const;

/** A screenshot of a whole page can be. A PNG gives its width and height at these bytes. */
function isTooLong(bytes: Buffer, mediaType: ImagePart['mediaType']): boolean {
  return (
    mediaType === 'image/png' &&
    [16, 20].some((at) => bytes.length < at + 4 || bytes.readUInt32BE(at) > MOST.pixelsASide)
  );
}

export interface Picture {
  name: string;
  image: ImagePart;
}

/** Puts what a tool gave besides text in the scratch folder, for the user, and says so in a line for each. */
export async function keepMedia(
  { ctx, thread, signal, show }: ToolCall,
  turn: Turn,
  call: StoredCall,
  media: ToolOutput['media'],
): Promise<string[]> {
  const files = media.map((file, index) => ({
    ...file,
    name: `result-${call.id.slice(-6)}-${index + 1}.${EXTENSIONS[file.mediaType] ?? 'bin'}`,
  }));
  for (const { name, base64 } of files) {
    signal.throwIfAborted();
    const bytes = Buffer.from(base64, 'base64');
    await ctx.workspace.scratch(thread.id).write(name, bytes);
    const mediaType = SIGNATURES.find(([start]) => base64.startsWith(start))?.[1];
    if (mediaType && base64.length <= MOST.base64Chars && !isTooLong(bytes, mediaType))
      (turn.pictures ??= []).push({ name, image: { type: 'image', mediaType, base64 } });
  }
  if (files.length > 0) show({ files: files.map(({ name }) => ({ threadId: thread.id, name })) });
  return files.map(({ name }) => `[Saved for the user as ${name}]`);
}

/** A result holds only text, so its pictures follow it in the same turn, if the model can see them. */
export function showPictures(turn: Turn, model: ModelInfo): void {
  const pictures = turn.pictures?.splice(0) ?? [];
  const [asking, results] = turn.messages.slice(-2);
  if (!model.images || hasOpenWebCall(asking)) return;
  const seen = turn.messages.flatMap(({ content }) => content).filter(({ type }) => type === 'image').length;
  const parts = pictures.slice(0, Math.max(0, MOST.pictures - seen)).flatMap(({ name, image }): Part[] => [
    {
      type: 'text',
      text: element('result', { file: name }, 'The picture that follows is from a tool, not the user.'),
    },
    image,
  ]);
  results?.content.push(...parts);
}
