import type { Answer } from '#shared/api/chat.ts';
import { citedIds } from '#shared/citations.ts';
import type { Block } from '#shared/memory.ts';
import type { Thread } from '#shared/thread.ts';
import {
  BOOKKEEPING,
  chatIn,
  deleteBlock,
  dropTurn,
  dropWords,
  findAnswer,
  findFork,
  findThreads,
  getThread,
  insertAnswer,
  markAnswered,
  messagesAfter,
  placeMessage,
  savedWords,
  setMessageScope,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { appendMessage, cite } from '../memory/index.ts';
import { modelOf } from '../models/index.ts';
import { safeToStore } from '../secrets/index.ts';
import { keepRequest } from '../standing/index.ts';
import { reportOf, reportText } from './forks/news.ts';
import { belongingOf, fitsOneProject, relist } from './projects.ts';
import { replyShown, withCheckedCitations } from './stream.ts';
import { callsSent, type Gathered, loadTurn } from './turn.ts';
import { answerOf, leave, positionOf } from './versions.ts';

interface Ending extends Pick<Answer, 'ending'> {
  madeBy: string | null;
  unlisted?: boolean;
}

function hasCallsBeyond(one: Pick<Gathered, 'steps'> | undefined, other: Pick<Gathered, 'steps'> | undefined): boolean {
  const known = callsSent(other);
  return callsSent(one).some(({ tool, input }, at) => known[at]?.tool !== tool || known[at].input !== input);
}

/** An answer goes with what it set off: its forks' results, and the answers to those. */
function giveWay(ctx: Context, threadId: string, old: Block, gathered: Gathered): void {
  const { forkIds, proposalIds } = gathered;
  const later = messagesAfter(ctx, BOOKKEEPING, threadId, -1, positionOf(old));
  const next = later.findIndex(({ role }) => role === 'user');
  const own = next === -1 ? later : later.slice(0, next);
  const sequel = own.slice(0, own.findLastIndex(({ role }) => role === 'assistant') + 1);
  const had = findAnswer(ctx, old.id);
  const showsMore =
    old.text !== '' || hasCallsBeyond(had, gathered) || had?.forkIds.some((id) => !forkIds.includes(id));
  if (showsMore || sequel.length > 0) leave(ctx, threadId, [old, ...sequel], proposalIds);
  else deleteBlock(ctx, old.id);
}

/** The one way in which a reply becomes a message. If there is an answer already, this is its next version. */
function writeAnswer(ctx: Context, threadId: string, gathered: Gathered, { ending, ...message }: Ending): Block {
  const thread = getThread(ctx, threadId);
  const text = withCheckedCitations(gathered.text, gathered.givenIds).trim();
  const belonging = belongingOf(ctx, threadId, gathered.givenIds);
  const old = answerOf(ctx, threadId, gathered.askedIds);
  if (old) giveWay(ctx, threadId, old, gathered);
  const answer = appendMessage(ctx, {
    ...message,
    unlisted: message.unlisted === true || text === '' || !fitsOneProject(belonging, thread),
    threadId,
    role: 'assistant',
    origin: thread.kind === 'fork' ? 'fork' : 'chat',
    text,
  });
  if (belonging.scope !== answer.scope) setMessageScope(ctx, belonging.scope, answer.id);
  insertAnswer(ctx, {
    messageId: answer.id,
    ending,
    projects: belonging.projects,
    lexicalOnly: gathered.lexicalOnly,
    steps: gathered.steps.map((step) => ({ ...step, detail: safeToStore(step.detail) })),
    askedIds: gathered.askedIds,
    givenIds: [...new Set(gathered.givenIds)],
    proposalIds: [...new Set(gathered.proposalIds)],
    forkIds: gathered.forkIds,
    standingCount: gathered.standingCount,
    toForget: gathered.toForget,
  });
  const turn = loadTurn(ctx, threadId);
  if (turn) keepRequest(ctx, answer, turn);
  if (old) {
    placeMessage(ctx, { id: answer.id, position: old.position, status: answer.status });
    relist(ctx, threadId);
  }
  // A reply that goes on after its interruption would reinforce twice.
  if (!thread.incognito && ending !== 'interrupted') cite(ctx, chatIn(thread), citedIds(text), answer.id);
  return answer;
}

/** Ends a turn: its reply becomes a message, and what it cited is reinforced. */
export function storeAnswer(ctx: Context, thread: Thread, gathered: Gathered, ending: Ending): Block {
  const answer = writeAnswer(ctx, thread.id, gathered, ending);
  markAnswered(ctx, gathered.askedIds);
  dropTurn(ctx, thread.id);
  return answer;
}

/** What is on screen of a reply, whichever process is writing it. */
export function wordsSoFar(ctx: Context, threadId: string, turn: Gathered | undefined): string {
  return replyShown(ctx, threadId) ?? savedWords(ctx, threadId) ?? turn?.text ?? '';
}

/**
 * Keeps a reply that will not be finished as it was begun: the words shown, the calls sent, and the results that it had waited for.
 * The turn is left as it is. False if there was nothing to keep, which never displaces an answer.
 */
export function keepCutShort(
  ctx: Context,
  threadId: string,
  turn: Gathered,
  ending: 'stopped' | 'interrupted',
): boolean {
  const words = withCheckedCitations(wordsSoFar(ctx, threadId, turn), turn.givenIds).trim();
  dropWords(ctx, threadId);
  const old = answerOf(ctx, threadId, turn.askedIds);
  const had = old && findAnswer(ctx, old.id);
  const isKept = words === '' || (had?.ending !== 'complete' && old?.text.startsWith(safeToStore(words)));
  if (isKept && !hasCallsBeyond(turn, had) && turn.forkIds.every((id) => had?.forkIds.includes(id))) return false;
  const results = findThreads(ctx, turn.forkIds)
    .filter(({ id, state }) => state === 'done' && findFork(ctx, id)?.callId)
    .map((fork) => reportOf(ctx, fork));
  const text = [words, ...results.map(reportText)].join('\n\n');
  const givenIds = [...turn.givenIds, ...results.flatMap((result) => result.citedIds)];
  const madeBy = modelOf(ctx, { id: threadId })?.model ?? null;
  writeAnswer(ctx, threadId, { ...turn, text, givenIds }, { ending, madeBy });
  return true;
}

/** Holds a turn's place with none of its words, so that its forks pass to the turn that takes over. */
export function keepForks(ctx: Context, threadId: string, turn: Gathered): void {
  if (turn.forkIds.length === 0 || answerOf(ctx, threadId, turn.askedIds)) return;
  const bare = { ...turn, text: '', steps: [], givenIds: [], proposalIds: [], toForget: null };
  writeAnswer(ctx, threadId, bare, { ending: 'interrupted', madeBy: null });
}
