import type { Sent } from '#shared/api/chat.ts';
import { ReverieError } from '#shared/errors.ts';
import type { Block } from '#shared/memory.ts';
import type { Thread } from '#shared/thread.ts';
import {
  answersFromProjects,
  awaitAnswer,
  BOOKKEEPING,
  deleteThread,
  dropLeft,
  findAnswer,
  findThreads,
  getBlock,
  getThread,
  insertLeft,
  isBuiltOn,
  lastMessageBy,
  leftIn,
  type LeftMessage,
  markAnswered,
  messagesAfter,
  pendingFromSource,
  placeMessage,
  setAsked,
  setForkParent,
  setMessageScope,
  setMessageThread,
  setProposalThread,
  takePlace,
  THE_USER,
} from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { keepPrivateOnMove } from '../../privacy/index.ts';
import { findProposals } from '../../review/index.ts';
import { moveFamily, moveProposals, relist } from '../projects.ts';
import { loadTurn, unansweredIds } from '../turn.ts';
import { positionOf } from '../versions.ts';
import { restartTurn, stopTurn } from './interrupt.ts';
import { getConversation, openConversation, resume, takeUp } from './send.ts';
import { mendTitle } from './titles.ts';

/** All that a message set off. */
interface Load {
  messages: Block[];
  versions: LeftMessage[];
  forks: Thread[];
}

/** Its answers, their versions and forks, and those forks' results with their answers; not what earlier messages did. */
function loadOf(ctx: Context, threadId: string, message: Block): Load {
  const forksOf = (id: string): Thread[] => findThreads(ctx, findAnswer(ctx, id)?.forkIds ?? []);
  const load: Load = { messages: [message], versions: [], forks: [] };
  for (const later of messagesAfter(ctx, THE_USER, threadId, -1, positionOf(message))) {
    const isAnswer = load.messages.some(({ id }) => findAnswer(ctx, later.id)?.askedIds.includes(id));
    const isResult = later.role === 'system' && load.forks.some(({ title }) => later.text.startsWith(`${title} `));
    if (!isAnswer && !isResult) continue;
    load.messages.push(later);
    load.forks.push(...forksOf(later.id));
  }
  for (const version of leftIn(ctx, threadId)) {
    if (![...load.messages, ...load.versions].some(({ position }) => position === version.branchAt)) continue;
    load.versions.push(version);
    load.forks.push(...forksOf(version.messageId));
  }
  return load;
}

function carry(ctx: Context, { messages, versions, forks }: Load, from: Thread, to: Thread): void {
  const ids = [...messages.map(({ id }) => id), ...versions.map(({ messageId }) => messageId)];
  const tied = new Set(answersFromProjects(ctx, BOOKKEEPING, [from.id]).map(({ id }) => id));
  const oldPlaces = [...new Set([...messages, ...versions].map(positionOf))].sort((a, b) => a - b);
  const places = new Map(oldPlaces.map((old) => [old, takePlace(ctx, ctx.clock.now(), to.id)?.position]));
  const placeOf = (old: number | null): number => places.get(old ?? 0) ?? 0;
  markAnswered(ctx, ids);
  for (const id of ids) {
    setMessageThread(ctx, to.id, id);
    if (!tied.has(id)) setMessageScope(ctx, to.scope, id);
    const askedIds = findAnswer(ctx, id)?.askedIds ?? [];
    // A message that shared this answer stays behind, and gets one of its own.
    for (const askedId of askedIds) if (!ids.includes(askedId)) awaitAnswer(ctx, askedId);
    setAsked(
      ctx,
      askedIds.filter((askedId) => ids.includes(askedId)),
      id,
    );
    const proposalIds = findProposals(ctx, BOOKKEEPING, pendingFromSource(ctx, BOOKKEEPING, id)).flatMap((proposal) =>
      proposal.threadId === from.id ? proposal.id : [],
    );
    for (const proposalId of proposalIds) setProposalThread(ctx, to.id, proposalId);
    moveProposals(ctx, proposalIds, from.scope, to.scope);
  }
  for (const { id, position, status } of messages) placeMessage(ctx, { id, position: placeOf(position), status });
  for (const version of versions) {
    dropLeft(ctx, version.messageId);
    insertLeft(ctx, {
      ...version,
      threadId: to.id,
      position: placeOf(version.position),
      branchAt: placeOf(version.branchAt),
    });
  }
  for (const { id } of forks) {
    setForkParent(ctx, to.id, id);
    moveFamily(ctx, id, to.scope);
  }
  relist(ctx, to.id);
}

function assertMovable(ctx: Context, message: Block, from: Thread, to: Thread): void {
  if (
    from.incognito ||
    lastMessageBy(ctx, THE_USER, from.id, 'user')?.id !== message.id ||
    isBuiltOn(ctx, BOOKKEEPING, message.id)
  )
    throw new ReverieError(
      'conflict',
      'The conversation has moved on since that message, so it can no longer be moved.',
    );
  if (to.incognito)
    throw new ReverieError('invalid-input', 'An incognito conversation would erase that message. Choose another.');
  if (from.scope !== null && to.scope !== from.scope)
    throw new ReverieError(
      'invalid-input',
      `That message is in the project ${from.scope}, and "${to.title}" is not. Choose a conversation in that project, or a new one.`,
    );
}

/** Moves a routed message to another conversation, and answers it again there. The answer that it had becomes a version. */
export function reroute(ctx: Context, messageId: string, toId: string): Sent {
  return ctx.store.transaction(() => {
    const message = getBlock(ctx, THE_USER, messageId);
    const from = getConversation(ctx, message.threadId ?? '');
    if (toId === from.id) return { threadId: from.id, messageId, route: 'named' };
    const to = openConversation(ctx, toId, from.scope);
    assertMovable(ctx, message, from, to);
    const turn = loadTurn(ctx, from.id);
    const isOurs = turn?.askedIds.some((id) => loadOf(ctx, from.id, message).messages.some((moved) => moved.id === id));
    if (isOurs) stopTurn(ctx, from.id);
    if (isOurs || !turn) restartTurn(ctx, from.id);
    keepPrivateOnMove(ctx, message.id, from.id, to.id);
    carry(ctx, loadOf(ctx, from.id, message), from, to);
    mendTitle(ctx, from.id);
    if (message.position === 0 && !lastMessageBy(ctx, THE_USER, from.id, 'user')) deleteThread(ctx, from.id);
    else if (unansweredIds(ctx, from.id).length > 0 || getThread(ctx, from.id).state === 'failed') resume(ctx, from);
    return { ...takeUp(ctx, to, message), route: 'named' };
  });
}
