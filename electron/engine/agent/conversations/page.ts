import type { Activity, ChatMessage, MessagePage, ReplyInProgress } from '#shared/api/chat.ts';
import type { ForgetTarget } from '#shared/api/forget.ts';
import { citedIds } from '#shared/citations.ts';
import { ReverieError } from '#shared/errors.ts';
import type { Block } from '#shared/memory.ts';
import type { Proposal } from '#shared/proposal.ts';
import type { Thread } from '#shared/thread.ts';
import {
  attachmentHolding,
  attachmentsOf,
  findAnswer,
  findBlocks,
  findLeft,
  findThreads,
  getBlock,
  getThread,
  hostOfThread,
  leftIn,
  messagesAfter,
  messagesBefore,
  proposalsInAnswers,
  shelfOf,
  shownInThread,
  THE_USER,
} from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { previewOf } from '../../memory/index.ts';
import { callActivity, slowedUntil } from '../../models/index.ts';
import { findProposals } from '../../review/index.ts';
import { isUnfinished } from '../../threads/index.ts';
import { wordsSoFar } from '../answer.ts';
import { unreportedForks } from '../forks/news.ts';
import { toolActivity } from '../outside/approvals.ts';
import { loadTurn, type Turn, unansweredIds } from '../turn.ts';
import { answerOf, versionsOfMessage } from '../versions.ts';

interface PageRequest {
  id: string;
  around?: string;
  before?: number;
  after?: number;
  limit: number;
}

function blocksOf(ctx: Context, { id, around, before, after, limit }: PageRequest): Block[] {
  if (around === undefined)
    return after === undefined
      ? messagesBefore(ctx, THE_USER, id, limit, before)
      : messagesAfter(ctx, THE_USER, id, limit, after);
  const { threadId, position: inLine } = getBlock(ctx, THE_USER, attachmentHolding(ctx, around)?.messageId ?? around);
  const position = inLine ?? findLeft(ctx, around)?.branchAt ?? null;
  if (threadId !== id || position === null)
    throw new ReverieError('not-found', 'That message is not in this conversation.');
  const earlier = messagesBefore(ctx, THE_USER, id, Math.floor(limit / 2), position);
  return [...earlier, ...messagesAfter(ctx, THE_USER, id, limit - earlier.length, position - 1)];
}

/** One that an answer made shows by that answer; one made beside the conversation shows by its last source. */
function placeProposals(ctx: Context, thread: Thread): Map<string, Proposal[]> {
  const threadId = thread.id;
  const madeIn = new Map(proposalsInAnswers(ctx, THE_USER, threadId).map(({ id, messageId }) => [id, messageId]));
  const inProgress = (isUnfinished(thread) ? loadTurn(ctx, threadId)?.proposalIds : undefined) ?? [];
  const proposals = findProposals(ctx, THE_USER, shownInThread(ctx, THE_USER, [...madeIn.keys()], threadId));
  return Map.groupBy(
    proposals.filter(({ id }) => !inProgress.includes(id)),
    ({ id, sources }) => madeIn.get(id) ?? sources.at(-1)?.blockId ?? '',
  );
}

/** An offer to forget ends with what it named. */
function stillThere(ctx: Context, target: ForgetTarget | null): ForgetTarget | null {
  if (target?.kind !== 'blocks') return target;
  const ids = findBlocks(ctx, THE_USER, target.ids).map(({ id }) => id);
  return ids.length > 0 ? { ...target, ids } : null;
}

function chatMessage(ctx: Context, block: Block, proposals: Proposal[], versions: string[]): ChatMessage {
  const { id, text, speaker, origin, madeBy, createdAt, position, role } = block;
  const stored = findAnswer(ctx, id);
  const cited = stored ? citedIds(text) : [];
  // The conversation's own files are on screen already.
  const isWorthListing = (given: Block): boolean =>
    cited.includes(given.id) || given.role !== 'document' || given.threadId !== block.threadId;
  const standing = new Set(stored?.givenIds.slice(0, stored.standingCount));
  return {
    id,
    text,
    speaker,
    origin,
    madeBy,
    createdAt,
    proposals,
    versions,
    attachments: role === 'user' ? attachmentsOf(ctx, [id]) : [],
    position: position ?? 0,
    role: role ?? 'user',
    forks: findThreads(ctx, stored?.forkIds ?? []),
    answer: stored
      ? {
          ending: stored.ending,
          steps: stored.steps,
          lexicalOnly: stored.lexicalOnly,
          toForget: stillThere(ctx, stored.toForget),
          given: findBlocks(ctx, THE_USER, stored.givenIds)
            .filter(isWorthListing)
            .map((given) => ({
              ...previewOf(given),
              cited: cited.includes(given.id),
              standing: standing.has(given.id),
            })),
        }
      : null,
  };
}

function activityOf(ctx: Context, thread: Thread, turn: Turn | undefined, writing: boolean): Activity {
  const waitingFor = (what: string): Activity => ({ words: `Waiting for ${what}`, stalled: true, givesUpInMs: null });
  const doing = (words: string): Activity => ({ words, stalled: false, givesUpInMs: null });
  if (thread.state === 'waiting') {
    const titles = unreportedForks(ctx, thread.id).flatMap((fork) => (isUnfinished(fork) ? fork.title : []));
    return waitingFor(titles.length > 0 ? `its forks: ${titles.join(', ')}` : 'its forks');
  }
  if (thread.state !== 'running')
    return waitingFor(
      thread.heldUntil === null ? 'its turn, behind other threads' : 'the model’s service, to try again',
    );
  const call = callActivity(ctx, thread.id, writing);
  if (call) return call;
  if (slowedUntil(ctx) !== null) return waitingFor('the model’s rate limit to pass');
  if (hostOfThread(ctx, thread.id) !== ctx.hostId)
    return waitingFor('another Reverie process, which is writing this reply');
  return doing(turn ? 'Working' : 'Searching memory');
}

function inProgress(ctx: Context, thread: Thread): ReplyInProgress | null {
  if (!isUnfinished(thread)) return null;
  const turn = loadTurn(ctx, thread.id);
  const text = wordsSoFar(ctx, thread.id, turn);
  return {
    text,
    activity: toolActivity(ctx, thread, turn) ?? activityOf(ctx, thread, turn, text !== ''),
    replacesId: answerOf(ctx, thread.id, turn?.askedIds ?? unansweredIds(ctx, thread.id))?.id ?? null,
    steps: turn?.steps ?? [],
    forks: findThreads(ctx, turn?.forkIds ?? []),
  };
}

export function messagePage(ctx: Context, request: PageRequest): MessagePage {
  const thread = getThread(ctx, request.id);
  const proposals = placeProposals(ctx, thread);
  const left = leftIn(ctx, thread.id);
  const messages = blocksOf(ctx, request).map((block) =>
    chatMessage(ctx, block, proposals.get(block.id) ?? [], versionsOfMessage(left, block)),
  );
  const [first, last] = [messages[0], messages.at(-1)];
  return {
    thread,
    shelf: shelfOf(ctx, thread.id),
    messages,
    leftId: left.find(({ messageId }) => messageId === request.around)?.messageId ?? null,
    hasEarlier: first !== undefined && messagesBefore(ctx, THE_USER, thread.id, 1, first.position).length > 0,
    hasLater: last !== undefined && messagesAfter(ctx, THE_USER, thread.id, 1, last.position).length > 0,
    inProgress: inProgress(ctx, thread),
  };
}
