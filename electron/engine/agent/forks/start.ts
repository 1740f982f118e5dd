import { ReverieError } from '#shared/errors.ts';
import type { Block } from '#shared/memory.ts';
import type { Thread } from '#shared/thread.ts';
import {
  answersFromProjects,
  awaitAnswer,
  BOOKKEEPING,
  childrenOf,
  costOfThreads,
  expectReport,
  familyOf,
  findAnswer,
  findThreads,
  insertFork,
  lastMessageBy,
  messagesAfter,
  rootOf,
} from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { fold } from '../../text/index.ts';
import { createThread, isUnfinished, wakeThread } from '../../threads/index.ts';
import { isForeign } from '../projects.ts';
import { notify } from '../turn.ts';
import { unreportedForks } from './news.ts';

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
  const root = rootOf(ctx, thread);
  const lastWrote = lastMessageBy(ctx, BOOKKEEPING, root.id, 'user')?.seq ?? 0;
  // By the order of writing, which no setting of the clock disturbs.
  const isRecent = ({ id }: Thread): boolean => (lastMessageBy(ctx, BOOKKEEPING, id, 'system')?.seq ?? 0) > lastWrote;
  return familyOf(ctx, root.id).filter(
    (member) => member.kind === 'fork' && (isUnfinished(member) || isRecent(member)),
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

/** The forks of an answer that its next version can use: those that are done, or still at work. */
export function forksToInherit(ctx: Context, parent: Thread, old: Block | undefined): Thread[] {
  const ids = (old && findAnswer(ctx, old.id)?.forkIds) ?? [];
  const isUsable = (fork: Thread): boolean =>
    (isUnfinished(fork) ||
      (fork.state === 'done' && lastMessageBy(ctx, BOOKKEEPING, fork.id, 'assistant') !== undefined)) &&
    !answersFromProjects(ctx, BOOKKEEPING, [fork.id]).some((answer) => isForeign(answer, parent));
  return findThreads(ctx, ids).filter(isUsable);
}

/** For a new turn: the calls that waited for these forks went with the old one, so their results come as notifications. */
export function detachForks(ctx: Context, parentId: string): void {
  for (const { id, callId } of unreportedForks(ctx, parentId)) if (callId !== null) expectReport(ctx, null, id);
}

/** The inherited fork that a call would only repeat. */
export function sameFork(
  ctx: Context,
  inheritedIds: readonly string[],
  { title, task }: Pick<NewFork, 'title' | 'task'>,
): Thread | undefined {
  const taskOf = (id: string): string | undefined => messagesAfter(ctx, BOOKKEEPING, id, 1, -1)[0]?.text;
  return findThreads(ctx, inheritedIds).find(
    (fork) => fold(fork.title) === fold(title) || taskOf(fork.id) === `Task: ${task}`,
  );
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
