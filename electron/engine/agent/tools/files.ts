import { z } from 'zod';
import { ReverieError } from '#shared/errors.ts';
import { clipToTokens, element } from '../../kernel/index.ts';
import type { Folder } from '../../ports/workspace.ts';
import { safeToStore } from '../../secrets/index.ts';
import { scratchToRead } from './scratch.ts';
import { defineTool, type ToolCall } from './tool.ts';

const CHARS_PER_TOKEN = 3;
const Path = z.string().min(1).max(1000);
const Where = z
  .enum(['attached', 'scratch'])
  .optional()
  .describe('The folder that the user attached (the default, if there is one), or your scratch folder');

export function folderFor(call: ToolCall, where: z.output<typeof Where>): Folder {
  const { ctx, thread } = call;
  if (where !== 'scratch' && thread.folder !== null) return ctx.workspace.attached(thread.folder);
  if (where === 'attached') throw new ReverieError('not-found', 'No folder is attached to this conversation.');
  return scratchToRead(call);
}

export const listFilesTool = defineTool({
  name: 'list_files',
  description: 'List what a folder holds. Paths are relative to its top.',
  input: z.object({ path: Path.default('.'), folder: Where }),
  detail: ({ path }) => path,
  run: async (call, { path, folder }) =>
    element('listing', { path }, clipToTokens((await folderFor(call, folder).list(path)).join('\n'), call.tokens)),
});

export const readFileTool = defineTool({
  name: 'read_file',
  description: 'Read a text file. A long one comes in parts: go on from the offset that "next" gives.',
  input: z.object({ path: Path, offset: z.int().min(0).default(0), folder: Where }),
  detail: ({ path }) => path,
  async run(call, { path, offset, folder }) {
    // Masked before it is cut, so that no secret slips through in two halves.
    const text = safeToStore(await folderFor(call, folder).read(path));
    const end = offset + call.tokens * CHARS_PER_TOKEN;
    return element('file', { path, next: end < text.length ? end : null }, text.slice(offset, end));
  },
});

export const searchFilesTool = defineTool({
  name: 'search_files',
  description: 'Find the lines in a folder that hold a phrase, in any case.',
  input: z.object({ phrase: Path, folder: Where }),
  detail: ({ phrase }) => phrase,
  async run(call, { phrase, folder }) {
    const lines = await folderFor(call, folder).search(phrase, call.signal);
    return lines.length === 0
      ? 'No line holds that.'
      : element('matches', {}, clipToTokens(lines.join('\n'), call.tokens));
  },
});

export const writeFileTool = defineTool({
  name: 'write_file',
  description: 'Write a text file to your scratch folder, where the user can open it.',
  input: z.object({ name: Path.describe('A plain name, such as itinerary.md'), text: z.string().max(1_000_000) }),
  detail: ({ name }) => name,
  async run({ ctx, thread, show }, { name, text }) {
    await ctx.workspace.scratch(thread.id).write(name, safeToStore(text));
    show({ files: [{ threadId: thread.id, name }] });
    return 'Written.';
  },
});
