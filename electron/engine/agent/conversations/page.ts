import type { ChatMessage, MessagePage, ReplyInProgress } from '#shared/api/chat.ts';
import { citedIds } from '#shared/citations.ts';
import { ReverieError } from '#shared/errors.ts';
import type { Block } from '#shared/memory.ts';
import type { Proposal } from '#shared/proposal.ts';
import type { Thread } from '#shared/thread.ts';
import {
  findAnswer,
  findBlocks,
  findThread,
  getBlock,
  getThread,
  messagesAfter,
  messagesBefore,
  proposalsInAnswers,
  shownInThread,
  THE_USER,
} from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { previewOf } from '../../memory/index.ts';
import { findProposals } from '../../review/index.ts';
import { isUnfinished } from '../../threads/index.ts';
import { replyShown } from '../stream.ts';
import { loadTurn } from '../turn.ts';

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
  const { threadId, position } = getBlock(ctx, THE_USER, around);
  if (threadId !== id || position === null)
    throw new ReverieError('not-found', `${around} is not in this conversation.`);
  const earlier = messagesBefore(ctx, THE_USER, id, Math.floor(limit / 2), position);
  return [...earlier, ...messagesAfter(ctx, THE_USER, id, limit - earlier.length, position - 1)];
}

function threadsNamed(ctx: Context, ids: readonly string[]): Thread[] {
  return ids.flatMap((id) => findThread(ctx, id) ?? []);
}

/** One that an answer made shows by that answer; one made beside the conversation shows by its last source. */
function placeProposals(ctx: Context, threadId: string): Map<string, Proposal[]> {
  const answerOf = new Map(proposalsInAnswers(ctx, THE_USER, threadId).map(({ id, messageId }) => [id, messageId]));
  const inProgress = loadTurn(ctx, threadId)?.proposalIds ?? [];
  const proposals = findProposals(ctx, THE_USER, shownInThread(ctx, THE_USER, [...answerOf.keys()], threadId));
  return Map.groupBy(
    proposals.filter(({ id }) => !inProgress.includes(id)),
    ({ id, sources }) => answerOf.get(id) ?? sources.at(-1)?.blockId ?? '',
  );
}

function chatMessage(ctx: Context, block: Block, proposals: Proposal[]): ChatMessage {
  const { id, text, speaker, origin, madeBy, createdAt, position, role } = block;
  const stored = findAnswer(ctx, id);
  const cited = stored ? citedIds(text) : [];
  return {
    id,
    text,
    speaker,
    origin,
    madeBy,
    createdAt,
    proposals,
    position: position ?? 0,
    role: role ?? 'user',
    forks: threadsNamed(ctx, stored?.forkIds ?? []),
    answer: stored
      ? {
          ending: stored.ending,
          steps: stored.steps,
          lexicalOnly: stored.lexicalOnly,
          given: findBlocks(ctx, THE_USER, stored.givenIds).map((given) => ({
            ...previewOf(given),
            cited: cited.includes(given.id),
          })),
        }
      : null,
  };
}

function inProgress(ctx: Context, thread: Thread): ReplyInProgress | null {
  if (!isUnfinished(thread)) return null;
  const turn = loadTurn(ctx, thread.id);
  return {
    text: replyShown(ctx, thread.id) ?? turn?.text ?? '',
    steps: turn?.steps ?? [],
    forks: threadsNamed(ctx, turn?.forkIds ?? []),
  };
}

export function messagePage(ctx: Context, request: PageRequest): MessagePage {
  const thread = getThread(ctx, request.id);
  const proposals = placeProposals(ctx, thread.id);
  const messages = blocksOf(ctx, request).map((block) => chatMessage(ctx, block, proposals.get(block.id) ?? []));
  const [first, last] = [messages[0], messages.at(-1)];
  return {
    thread,
    messages,
    hasEarlier: first !== undefined && messagesBefore(ctx, THE_USER, thread.id, 1, first.position).length > 0,
    hasLater: last !== undefined && messagesAfter(ctx, THE_USER, thread.id, 1, last.position).length > 0,
    inProgress: inProgress(ctx, thread),
  };
}
