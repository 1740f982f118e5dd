import { ReverieError } from '#shared/errors.ts';
import { namesInPath } from '#shared/project.ts';
import { answersIn, BOOKKEEPING, findAnswer } from '../../data/index.ts';
import type { Folder, ScratchFolder } from '../../ports/workspace.ts';
import { fold } from '../../text/index.ts';
import { isForeign } from '../projects.ts';
import type { ToolCall } from './tool.ts';

const keyOf = (path: string): string => fold(namesInPath(path).at(-1) ?? path);

/** The files that were last written with another project in view, before the conversation was moved. */
function foreignFiles({ ctx, thread, turn }: ToolCall): Set<string> {
  const answers = answersIn(ctx, BOOKKEEPING, [thread.id]);
  if (!answers.some((answer) => isForeign(answer, thread))) return new Set();
  const writers = answers
    .toSorted((a, b) => a.seq - b.seq)
    .map((answer) => ({ steps: findAnswer(ctx, answer.id)?.steps ?? [], foreign: isForeign(answer, thread) }));
  const keys = new Set<string>();
  for (const { steps, foreign } of [...writers, { steps: turn.steps, foreign: false }])
    for (const { name } of steps.flatMap(({ files = [] }) => files)) keys[foreign ? 'add' : 'delete'](keyOf(name));
  return keys;
}

/** A thread's scratch folder as its model may read it. The user can still open every file. */
export function scratchToRead(call: ToolCall): Folder & Pick<ScratchFolder, 'files'> {
  const scratch = call.ctx.workspace.scratch(call.thread.id);
  const foreign = foreignFiles(call);
  const isOpen = (line: string): boolean => !foreign.values().some((key) => `${fold(line)}:`.startsWith(`${key}:`));
  function checked(path: string): string {
    if (foreign.has(keyOf(path))) throw new ReverieError('not-found', 'That file was written in another project.');
    return path;
  }
  return {
    files: async () => (await scratch.files()).filter(({ name }) => isOpen(name)),
    list: async (path) => (await scratch.list(path)).filter(isOpen),
    search: async (phrase, signal) => (await scratch.search(phrase, signal)).filter(isOpen),
    read: (path) => scratch.read(checked(path)),
    bytes: (path) => scratch.bytes(checked(path)),
  };
}
