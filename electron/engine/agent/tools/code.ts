import { z } from 'zod';
import { ReverieError } from '#shared/errors.ts';
import { filesOf } from '../../attachments/index.ts';
import { clipToTokens, element } from '../../kernel/index.ts';
import { type InputFile, SANDBOX_CAPS } from '../../ports/sandbox.ts';
import { safeToStore } from '../../secrets/index.ts';
import { folderFor } from './files.ts';
import { scratchToRead } from './scratch.ts';
import { defineTool, type ToolCall } from './tool.ts';

const DESCRIPTION = `Run JavaScript, for any sum, date or table that should be computed and not guessed. You get what it logs, and the value of its last expression. It has ${SANDBOX_CAPS.seconds} s, and no network, imports, timers or Intl.
It sees only this thread's files and the text of its attachments: listFiles(), readFile(name), readCsv(name) for arrays of strings, header row included, and writeFile(name, text), which the user can then save. Only files last between runs. Look at a file's first and last rows before you rely on its layout or its way of writing numbers and dates.`;

/** All that a program can read: the thread's own files, its attachments, and those that it names in the attached folder. */
async function inputFiles(call: ToolCall, attached: readonly string[]): Promise<InputFile[]> {
  const { ctx, thread } = call;
  const scratch = scratchToRead(call);
  const own = (await scratch.files()).map(({ name }) => name);
  const folder = thread.folder === null ? [] : attached;
  // Of two with one name, the later counts: a model may also name a file that it has anyway.
  const readers = new Map<string, () => Uint8Array | Promise<Uint8Array>>();
  for (const name of folder) readers.set(name, () => folderFor(call, 'attached').bytes(name));
  for (const { name, bytes } of filesOf(ctx, thread.id)) readers.set(name, () => bytes);
  for (const name of own) readers.set(name, () => scratch.bytes(name));
  const files: InputFile[] = [];
  let room = SANDBOX_CAPS.inputBytes;
  for (const [name, read] of readers) {
    const bytes = await read();
    if ((room -= bytes.length) < 0)
      throw new ReverieError('too-large', `A program can be given ${SANDBOX_CAPS.inputBytes / 2 ** 20} MB of files.`);
    files.push({ name, bytes });
  }
  return files;
}

export const runCodeTool = defineTool({
  name: 'run_code',
  description: DESCRIPTION,
  input: z.object({
    purpose: z.string().max(500).default('').describe('In a few words, for the user'),
    code: z.string().min(1).max(200_000),
    attached: z
      .array(z.string().min(1).max(1000))
      .max(100)
      .default([])
      .describe('Paths that it reads in the attached folder'),
  }),
  detail: ({ purpose, code }) => purpose || code,
  async run(call, { code, attached }) {
    const { ctx, thread, signal, tokens, show } = call;
    show({ input: code });
    const { output, error, written } = await ctx.sandbox.run(code, await inputFiles(call, attached), signal);
    for (const { name, text } of written) {
      signal.throwIfAborted();
      await ctx.workspace.scratch(thread.id).write(name, text);
    }
    const said = safeToStore(`${output}${error ?? ''}`).trim();
    show({ output: said, files: written.map(({ name }) => ({ threadId: thread.id, name })) });
    const wrote = written.map(({ name }) => name).join(', ') || null;
    const result = element('output', { wrote }, clipToTokens(said, tokens));
    if (error !== null) throw new ReverieError('invalid-input', result);
    return result;
  },
});
