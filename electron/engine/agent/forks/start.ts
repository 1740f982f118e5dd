import { ReverieError } from '#shared/errors.ts';
import type { Thread } from '#shared/thread.ts';
import {
  ancestorsOf,
  awaitAnswer,
  BOOKKEEPING,
  childrenOf,
  costOfThreads,
  familyOf,
  insertFork,
  lastMessageBy,
} from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { createThread, isUnfinished, wakeThread } from '../../threads/index.ts';
import { notify } from '../turn.ts';

/** What bounds the work that one message can set off. */
export const CAPS = {
  /** Forks of forks: a conversation is at depth 0. */
  depth: 3,
  /** Unfinished forks of one parent. */
  fanOut: 8,
  /** Forks at any depth since the user last wrote. */
  forksPerMessage: 24,
  /** Dollars that those forks may spend between them. */
  forkSpendUsd: 3,
  /** Model calls in one turn. */
  steps: 20,
  broadcastsPerTurn: 3,
} as const;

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
  const lastWrote = lastMessageBy(ctx, BOOKKEEPING, root.id, 'user')?.createdAt ?? 0;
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
  insertFork(ctx, { threadId: fork.id, callId, tools });
  awaitAnswer(ctx, notify(ctx, fork.id, `Task: ${task}`).id);
  wakeThread(ctx, fork.id);
  return fork;
}
