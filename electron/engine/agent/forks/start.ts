import { ReverieError } from '#shared/errors.ts';
import type { Thread } from '#shared/thread.ts';
import type { Context } from '../../kernel/index.ts';
import { costOfThreads } from '../../spend/index.ts';
import { ancestorsOf, childrenOf, createThread, familyOf, isUnfinished, wakeThread } from '../../threads/index.ts';
import { awaitAnswer, notify } from '../inbox.ts';
import { CAPS } from './caps.ts';

export interface NewFork {
  title: string;
  task: string;
  tools: string[];
  /** The tool call that waits for it; null if the parent goes on. */
  callId: string | null;
}

/** The forks, at any depth, of a thread's conversation since the user last wrote in it. */
function recentForks(ctx: Context, thread: Thread): Thread[] {
  const root = ancestorsOf(ctx, thread).at(-1) ?? thread;
  const lastWrote = ctx.store.number(
    `SELECT createdAt FROM memory_block WHERE threadId = ? AND level = 'message' AND role = 'user' ORDER BY position DESC LIMIT 1`,
    root.id,
  );
  return familyOf(ctx, root.id).filter(
    (member) => member.kind === 'fork' && (member.createdAt >= lastWrote || isUnfinished(member)),
  );
}

export function assertForkMaySpend(ctx: Context, fork: Thread): void {
  if (
    costOfThreads(
      ctx,
      recentForks(ctx, fork).map(({ id }) => id),
    ) >= CAPS.forkSpendUsd
  ) {
    throw new ReverieError(
      'over-budget',
      `The threads for this request have spent their $${CAPS.forkSpendUsd}. Ask again to go on.`,
    );
  }
}

export function startFork(ctx: Context, parent: Thread, { title, task, tools, callId }: NewFork): Thread {
  if (childrenOf(ctx, parent.id).filter(isUnfinished).length >= CAPS.fanOut) {
    throw new ReverieError(
      'too-large',
      `This thread already has ${CAPS.fanOut} forks at work. Wait for one to finish.`,
    );
  }
  if (recentForks(ctx, parent).length >= CAPS.forksPerMessage) {
    throw new ReverieError(
      'too-large',
      `This request has had its ${CAPS.forksPerMessage} forks. Do the rest yourself.`,
    );
  }
  const { id: parentId, scope, folder, incognito } = parent;
  const fork = createThread(ctx, { kind: 'fork', origin: 'fork', title, parentId, scope, folder, incognito });
  ctx.store.insert('fork', { threadId: fork.id, callId, tools: JSON.stringify(tools) });
  awaitAnswer(ctx, notify(ctx, fork.id, `Task: ${task}`));
  wakeThread(ctx, fork.id);
  return fork;
}

export function toolsOfFork(ctx: Context, forkId: string): string[] {
  return JSON.parse(
    ctx.store.column<string>('SELECT tools FROM fork WHERE threadId = ?', forkId)[0] ?? '[]',
  ) as string[];
}
