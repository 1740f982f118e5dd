import type { Answer, ToolStep } from '#shared/api/chat.ts';
import { citedIds } from '#shared/citations.ts';
import { hasCode, ReverieError } from '#shared/errors.ts';
import { type Block, MADE_WITHOUT_MODEL } from '#shared/memory.ts';
import type { Thread } from '#shared/thread.ts';
import { SECOND } from '#shared/time.ts';
import { afterTurn } from '../capture/index.ts';
import {
  awaitAnswer,
  chatIn,
  dropTurn,
  dropWords,
  findAnswer,
  insertTurn,
  markAnswered,
  savedWords,
  unansweredIn,
} from '../data/index.ts';
import {
  clipToTokens,
  type Context,
  element,
  type Outcome,
  type Run,
  type Runner,
  StoreHeld,
} from '../kernel/index.ts';
import { addResult, addUserTurn, modelOf, runToolLoop } from '../models/index.ts';
import type { ModelInfo, ModelReply } from '../ports/language-model.ts';
import { isUnfinished } from '../threads/index.ts';
import { keepCutShort, storeAnswer } from './answer.ts';
import { requestTitle } from './conversations/titles.ts';
import { deliverBroadcasts, deliverReports, reportText, takeReport, unreportedForks } from './forks/news.ts';
import { CAPS, detachForks } from './forks/start.ts';
import { absorb, askForReply } from './model-step.ts';
import { holdForApproval, tellIfAsking } from './outside/approvals.ts';
import { asAgentTool } from './outside/call.ts';
import { showPictures } from './outside/media.ts';
import { toolResultTokens } from './prompt/budget.ts';
import { spoken } from './prompt/history.ts';
import { openTurn } from './prompt/open-turn.ts';
import { recordStep } from './steps.ts';
import { endStream, resumeStream, showReply } from './stream.ts';
import { toolsNamed } from './tools/index.ts';
import { loadTurn, saveTurn, type Turn, unansweredIds } from './turn.ts';
import { answerOf } from './versions.ts';
import { type Finish, makeUpForModel, replyWithoutModel } from './without-model.ts';

const FORK_SETBACKS = 4;
const FORK_BACKOFF_MS = 2 * SECOND;

/** The messages that a new turn must answer. A broadcast rides along, but never starts a turn. */
function gatherAsked(ctx: Context, thread: Thread): Block[] {
  const threadId = thread.id;
  // A new version answers what the old one did. Anything newer gets the next turn.
  const old = answerOf(ctx, threadId, unansweredIds(ctx, threadId));
  const askedIds = old && findAnswer(ctx, old.id)?.askedIds;
  if (askedIds) return unansweredIn(ctx, chatIn(thread), threadId).filter(({ id }) => askedIds.includes(id));
  for (const report of deliverReports(ctx, threadId)) awaitAnswer(ctx, report.id);
  if (unansweredIds(ctx, threadId).length === 0) return [];
  for (const heard of deliverBroadcasts(ctx, threadId)) awaitAnswer(ctx, heard.id);
  return unansweredIn(ctx, chatIn(thread), threadId);
}

/** Messages from other threads, as the model reads them. What they cite, it may cite in turn. */
function hear(turn: Turn, news: readonly Block[], tokens: number): string[] {
  turn.givenIds.push(...news.flatMap((message) => citedIds(message.text)));
  return news.map((message) => spoken(message, tokens));
}

/** Stores a reply, and says whether the turn is over. */
function takeReply(
  ctx: Context,
  { thread }: Run,
  turn: Turn,
  reply: ModelReply,
  tokens: number,
  makeUp: Finish | null,
): boolean {
  const outOfSteps = turn.modelCalls >= CAPS.steps;
  const ending: Answer['ending'] | null = absorb(turn, reply) ?? (outOfSteps ? 'cut-off' : null);
  // A fork hears what came while it was finishing, or its result could be out of date on arrival.
  const late = ending === 'complete' && thread.kind === 'fork' && !outOfSteps ? deliverBroadcasts(ctx, thread.id) : [];
  if (late.length > 0) {
    addUserTurn(turn, hear(turn, late, tokens));
    turn.text += '\n\nThat was before a broadcast arrived. Anything below takes its place where they differ.';
  }
  saveTurn(ctx, thread.id, turn);
  dropWords(ctx, thread.id);
  if (ending === null || late.length > 0) return false;
  const cutShort = outOfSteps && ending === 'cut-off' ? `\n\n(Stopped after ${CAPS.steps} steps.)` : '';
  const added = makeUp ? `\n\n**Reverie adds:** ${makeUp().text}` : '';
  const answer = storeAnswer(
    ctx,
    thread,
    { ...turn, text: turn.text + cutShort + added },
    { ending, madeBy: reply.model },
  );
  showReply(ctx, thread.id, answer.text);
  if (thread.kind === 'conversation') afterTurn(ctx, thread.id);
  requestTitle(ctx, thread.id);
  return true;
}

/** Takes the results of the forks that its calls wait for, and gives the calls whose forks are still at work. */
function collectForks(ctx: Context, threadId: string, turn: Turn, tokens: number): (string | null)[] {
  const awaited = unreportedForks(ctx, threadId).filter((fork) => turn.forkIds.includes(fork.id));
  for (const fork of awaited) {
    if (fork.callId === null || isUnfinished(fork)) continue;
    const report = takeReport(ctx, fork);
    turn.givenIds.push(...report.citedIds);
    addResult(
      turn,
      fork.callId,
      element('result', {}, clipToTokens(reportText(report), tokens)),
      fork.state !== 'done',
    );
  }
  return awaited.map((fork) => fork.callId);
}

/** Goes on until the reply is stored, and then gives null; or until the thread must give up its slot. */
async function continueTurn(ctx: Context, run: Run, turn: Turn, model: ModelInfo): Promise<Outcome | null> {
  const { thread, signal, commit } = run;
  const tokens = toolResultTokens(model.contextTokens);
  if (turn.messages.at(-1)?.role === 'assistant') resumeStream(ctx, thread.id, turn.text, turn.givenIds);
  const shown = new Map<string, Partial<ToolStep>>();
  let makeUp: Finish | null = null;
  try {
    const outcome = await runToolLoop(run, {
      exchange: turn,
      tools: [...toolsNamed(turn.tools), ...(turn.outside ?? []).map((tool) => asAgentTool(run, turn, tool))],
      setting: ({ id }) => {
        const show = (more: Partial<ToolStep>): void => void shown.set(id, { ...shown.get(id), ...more });
        return { ctx, audience: chatIn(thread), thread, turn, callId: id, signal, tokens, show };
      },
      async ask() {
        shown.clear();
        showPictures(turn, model);
        const reply = await askForReply(ctx, run, turn, model);
        makeUp = model.local && reply.stop !== 'tool-use' ? await makeUpForModel(ctx, run, turn) : null;
        return reply;
      },
      replied: (reply) => takeReply(ctx, run, turn, reply, tokens, makeUp),
      called: ({ id, name }, detail, failure) =>
        recordStep(ctx, thread, turn, { tool: name, detail, ...shown.get(id) }, failure),
      collect: () => [...collectForks(ctx, thread.id, turn, tokens), ...holdForApproval(ctx, thread, turn)],
      news: () => hear(turn, [...deliverBroadcasts(ctx, thread.id), ...deliverReports(ctx, thread.id)], tokens),
      save: () => saveTurn(ctx, thread.id, turn),
    });
    if (outcome === 'waiting') tellIfAsking(ctx, thread);
    return outcome === 'done' ? null : outcome;
  } catch (error) {
    if (error instanceof StoreHeld) throw error;
    await ctx.writable();
    commit(() => keepCutShort(ctx, thread.id, turn, 'interrupted'));
    // A fork works unwatched, so it tries again by itself before it offers Retry.
    const passing = hasCode(error, 'rate-limited', 'overloaded', 'connection-lost');
    if (!passing || thread.kind !== 'fork' || ++turn.setbacks > FORK_SETBACKS) throw error;
    commit(() => saveTurn(ctx, thread.id, turn));
    return { heldUntil: ctx.clock.now() + FORK_BACKOFF_MS * 2 ** turn.setbacks };
  }
}

async function answerWithoutModel(ctx: Context, run: Run): Promise<void> {
  const { thread, commit } = run;
  if (thread.kind === 'fork')
    throw new ReverieError('no-model', 'A thread needs a chat model. Choose one in Settings.');
  commit(() => dropTurn(ctx, thread.id));
  for (const message of commit(() => gatherAsked(ctx, thread))) {
    if (message.role !== 'user') {
      commit(() => markAnswered(ctx, [message.id]));
      continue;
    }
    const finish = await replyWithoutModel(ctx, run, message);
    // Unlisted, or its copies of other messages would be recalled beside them.
    const answer = commit(() =>
      storeAnswer(ctx, thread, finish(), { ending: 'complete', madeBy: MADE_WITHOUT_MODEL, unlisted: true }),
    );
    showReply(ctx, thread.id, answer.text);
    endStream(ctx, thread.id);
  }
}

/** The call that a kill or a suspension broke off is made again, and what it had shown stays as a version. */
function keepBrokenOff(ctx: Context, { thread: { id }, commit }: Run): void {
  const turn = savedWords(ctx, id) === null ? undefined : loadTurn(ctx, id);
  if (turn) commit(() => keepCutShort(ctx, id, turn, 'interrupted'));
}

async function nextTurn(ctx: Context, run: Run, model: ModelInfo): Promise<Turn | undefined> {
  const { thread, commit } = run;
  const resumed = loadTurn(ctx, thread.id);
  if (resumed) return resumed;
  const asked = commit(() => gatherAsked(ctx, thread));
  if (asked.length === 0) return undefined;
  const ended = unreportedForks(ctx, thread.id).filter((fork) => !isUnfinished(fork));
  const turn = await openTurn(ctx, run, asked, model);
  turn.givenIds.push(...asked.filter(({ role }) => role === 'system').flatMap(({ text }) => citedIds(text)));
  commit(() => {
    // The results of the forks that it inherits are in its prompt already.
    for (const fork of ended) if (turn.forkIds.includes(fork.id)) takeReport(ctx, fork);
    detachForks(ctx, thread.id);
    insertTurn(ctx, { threadId: thread.id, state: turn });
  });
  return turn;
}

/** The brain is a step, not a process: it reads the thread from the store, works until it must wait, and keeps nothing. */
export const runAgent: Runner = async (ctx, run) => {
  const { id, kind } = run.thread;
  keepBrokenOff(ctx, run);
  const model = modelOf(ctx, run.thread);
  if (!model) return answerWithoutModel(ctx, run).then(() => 'done');
  for (let turn; (turn = await nextTurn(ctx, run, model));) {
    const pause = await continueTurn(ctx, run, turn, model).finally(() => endStream(ctx, id));
    if (pause) return pause;
  }
  // A fork's result is not final while forks of its own are out.
  return kind === 'fork' && unreportedForks(ctx, id).length > 0 ? 'waiting' : 'done';
};
