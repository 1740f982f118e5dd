import { type ErrorCode, ReverieError } from '#shared/errors.ts';
import type { Block } from '#shared/memory.ts';
import type { Thread } from '#shared/thread.ts';
import {
  awaitAnswer,
  deleteBlock,
  dropTurn,
  expectReport,
  findAnswer,
  findBlocks,
  findLeft,
  findThreads,
  getBlock,
  getThread,
  lastMessageBy,
  leftIn,
  type LeftMessage,
  messagesAfter,
  THE_USER,
} from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { isUnfinished, moveThread, wakeThread } from '../../threads/index.ts';
import { takeReport, unreportedForks } from '../forks/news.ts';
import { isAtWork } from '../outside/approvals.ts';
import { callsSent, loadTurn, saveTurn, unansweredIds } from '../turn.ts';
import { answerOf, leave, mendVersions, messagesOf, passOverRead, positionOf, restore } from '../versions.ts';
import { cancel, stop } from './interrupt.ts';
import { giveUpFailed, resume } from './send.ts';
import { requestTitle } from './titles.ts';

/** The same request would only fail in the same way. */
const START_OVER: readonly ErrorCode[] = ['request-refused', 'prompt-too-long', 'bad-reply'];

/** The user's last message, or a fork's task, if it has no answer; otherwise what the last answer answered. */
function toAnswerAgain(ctx: Context, { id, kind }: Thread): Block[] {
  const asked = kind === 'fork' ? messagesAfter(ctx, THE_USER, id, 1, -1)[0] : lastMessageBy(ctx, THE_USER, id, 'user');
  if (asked && !answerOf(ctx, id, [asked.id])) return [asked];
  const last = lastMessageBy(ctx, THE_USER, id, 'assistant');
  return findBlocks(ctx, THE_USER, (last && findAnswer(ctx, last.id)?.askedIds) ?? []);
}

/** A fork that has reported reports again, in a notification. */
function reopenFork(ctx: Context, fork: Thread): void {
  const parent = getThread(ctx, fork.parentId ?? '');
  if (fork.state === 'done')
    throw new ReverieError('invalid-input', `"${fork.title}" has finished. Ask its conversation for anything more.`);
  if (parent.kind === 'fork' && !isUnfinished(parent))
    throw new ReverieError(
      'conflict',
      `"${parent.title}" has ended, so nothing is waiting for this. Ask its conversation again.`,
    );
  if (!unreportedForks(ctx, parent.id).some(({ id }) => id === fork.id)) expectReport(ctx, null, fork.id);
  // A cancelled conversation hears from no fork.
  if (parent.state === 'cancelled') wakeThread(ctx, parent.id);
}

/** After a passing failure the turn goes on where it was. Otherwise a new version of the last answer is begun. */
export function retry(ctx: Context, thread: Thread): void {
  if (isUnfinished(thread)) return;
  if (thread.kind === 'fork') reopenFork(ctx, thread);
  const turn = loadTurn(ctx, thread.id);
  // One that has done nothing yet loses nothing by starting over, with today's model and memory.
  if (turn?.modelCalls === 0 || START_OVER.some((code) => code === thread.failure?.code)) dropTurn(ctx, thread.id);
  else if (turn) saveTurn(ctx, thread.id, { ...turn, setbacks: 0 });
  if (unansweredIds(ctx, thread.id).length === 0) {
    const asked = toAnswerAgain(ctx, thread);
    if (asked.length === 0) throw new ReverieError('invalid-input', 'There is no message to answer.');
    for (const { id } of asked) awaitAnswer(ctx, id);
  }
  resume(ctx, thread);
}

export function stillAtWork({ title }: Thread): ReverieError {
  return new ReverieError('conflict', `"${title}" is still at work on this version. Wait for it, or stop it.`);
}

/** The one in its place is left in turn, with all that followed it. A tool's question goes with it. */
function stepTo(ctx: Context, chosen: LeftMessage): void {
  const before = getThread(ctx, chosen.threadId);
  if (isAtWork(ctx, before)) throw stillAtWork(before);
  stop(ctx, before.id);
  const thread = getThread(ctx, before.id);
  const going = messagesAfter(ctx, THE_USER, thread.id, -1, chosen.branchAt - 1);
  if (!going[0] || positionOf(going[0]) !== chosen.branchAt)
    throw new ReverieError('conflict', 'That follows a version which was left. Go back to that one first.');
  const forksOf = (ids: string[]): string[] => ids.flatMap((id) => findAnswer(ctx, id)?.forkIds ?? []);
  const staying = forksOf(messagesOf(leftIn(ctx, thread.id), chosen.branch).map((message) => message.messageId));
  const forks = findThreads(ctx, forksOf(going.map(({ id }) => id))).filter(({ id }) => !staying.includes(id));
  const busy = [thread, ...forks].find((each) => isAtWork(ctx, each));
  if (busy) throw stillAtWork(busy);
  giveUpFailed(ctx, thread);
  if (thread.state === 'failed' && thread.kind === 'conversation') moveThread(ctx, thread.id, 'done');
  for (const fork of forks.filter(isUnfinished)) takeReport(ctx, cancel(ctx, fork.id));
  // A blank that only held the place for an answer is no version.
  const isBlank = going[0].text === '' && callsSent(findAnswer(ctx, going[0].id)).length === 0;
  if (going.length === 1 && isBlank && forks.length === 0) deleteBlock(ctx, going[0].id);
  else leave(ctx, thread.id, going);
  passOverRead(ctx, thread.id, chosen.branch);
  restore(ctx, thread.id, chosen.branch);
  mendVersions(ctx, thread.id);
}

/** Goes on from a version that was left, by way of any other that it follows. */
export function chooseVersion(ctx: Context, messageId: string): void {
  const chosen = findLeft(ctx, getBlock(ctx, THE_USER, messageId).id);
  if (!chosen) return;
  const outer = leftIn(ctx, chosen.threadId).find(
    ({ position, branchAt }) => position === chosen.branchAt && branchAt < position,
  );
  if (outer) {
    chooseVersion(ctx, outer.messageId);
    chooseVersion(ctx, messageId);
  } else stepTo(ctx, chosen);
  requestTitle(ctx, chosen.threadId);
}
