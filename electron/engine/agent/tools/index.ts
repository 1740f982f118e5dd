import type { Thread } from '#shared/thread.ts';
import { attachmentsSeenBy } from '../../attachments/index.ts';
import { ancestorsOf, findFork } from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { CAPS } from '../forks/start.ts';
import { outsideTools } from '../outside/offer.ts';
import { readAttachmentTool } from './attachments.ts';
import { runCodeTool } from './code.ts';
import { correctTool, forgetTool } from './corrections.ts';
import { listFilesTool, readFileTool, searchFilesTool, writeFileTool } from './files.ts';
import { noteTool, proposeTool } from './memory.ts';
import { inspectTool, recallTool } from './recall.ts';
import { agendaTool, remindTool } from './reminders.ts';
import { broadcastTool, forkTool, readSharedTool, shareTool } from './threads.ts';
import type { AgentTool } from './tool.ts';

/** Stands for the model's own search and fetch in a tool list. */
export const WEB = 'web';

const always = (): boolean => true;
const isRemembered = (_: Context, thread: Thread): boolean => !thread.incognito;
const hearsTheUser = (_: Context, thread: Thread): boolean => thread.kind === 'conversation' && !thread.incognito;

/** Reverie's own tools, with who may have each. None decides on a proposal, none forgets, and none runs a program outside the sandbox. */
const TOOLS: readonly [AgentTool, (ctx: Context, thread: Thread) => boolean][] = [
  [recallTool, always],
  [inspectTool, always],
  [proposeTool, hearsTheUser],
  [correctTool, hearsTheUser],
  [forgetTool, hearsTheUser],
  [remindTool, hearsTheUser],
  [agendaTool, (_, thread) => thread.kind === 'conversation'],
  [noteTool, isRemembered],
  [forkTool, (ctx, thread) => ancestorsOf(ctx, thread).length < CAPS.depth],
  [broadcastTool, always],
  [readSharedTool, always],
  [shareTool, isRemembered],
  [listFilesTool, always],
  [readFileTool, always],
  [readAttachmentTool, (ctx, thread) => attachmentsSeenBy(ctx, thread.id).some(({ hasText }) => hasText)],
  [searchFilesTool, (_, thread) => thread.folder !== null],
  [writeFileTool, always],
  [runCodeTool, always],
];

export function toolNamesFor(ctx: Context, thread: Thread): string[] {
  const names = [
    ...TOOLS.filter(([, allowed]) => allowed(ctx, thread)).map(([tool]) => tool.name),
    ...(ctx.settings.get().web ? [WEB] : []),
    ...outsideTools(ctx).map(({ name }) => name),
  ];
  if (thread.kind !== 'fork') return names;
  // However few tools it is given, a fork can warn the others.
  const granted = [...(findFork(ctx, thread.id)?.tools ?? []), broadcastTool.name];
  return names.filter((name) => granted.includes(name));
}

export function toolsNamed(names: readonly string[]): AgentTool[] {
  return TOOLS.map(([tool]) => tool).filter((tool) => names.includes(tool.name));
}
