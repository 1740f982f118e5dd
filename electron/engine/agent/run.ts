import type { Answer } from '#shared/api/chat.ts';
import { citedIds } from '#shared/citations.ts';
import { hasCode, ReverieError } from '#shared/errors.ts';
import { type Block, MADE_WITHOUT_MODEL } from '#shared/memory.ts';
import { SECOND } from '#shared/time.ts';
import { afterTurn } from '../capture/index.ts';
import type { Context, Outcome, Run, Runner } from '../kernel/index.ts';
import type { ModelInfo, ModelReply, Part } from '../ports/language-model.ts';
import { storeAnswer } from './answers.ts';
import { deliverBroadcasts } from './forks/broadcasts.ts';
import { CAPS } from './forks/caps.ts';
import { unreportedForks } from './forks/reports.ts';
import { awaitAnswer, markAnswered, unansweredIn } from './inbox.ts';
import { absorb, askForReply } from './model-step.ts';
import { deliverReports } from './news.ts';
import { toolResultTokens } from './prompt/budget.ts';
import { spoken } from './prompt/history.ts';
import { openTurn } from './prompt/open-turn.ts';
import { endStream, showReply } from './stream.ts';
import { runOpenCalls } from './tool-loop.ts';
import { callsOf, dropTurn, insertTurn, loadTurn, saveTurn, type Turn } from './turn.ts';
import { replyWithoutModel } from './without-model.ts';

const FORK_SETBACKS = 4;
const FORK_BACKOFF_MS = 2 * SECOND;

/** The messages that a new turn must answer. A broadcast rides along, but never starts a turn. */
function gatherAsked(ctx: Context, threadId: string): Block[] {
  for (const report of deliverReports(ctx, threadId)) awaitAnswer(ctx, report);
  if (unansweredIn(ctx, threadId).length === 0) return [];
  for (const heard of deliverBroadcasts(ctx, threadId)) awaitAnswer(ctx, heard);
  return unansweredIn(ctx, threadId);
}

/** Hands the model its results, in the order of its calls, and then whatever it has not heard. */
function addUserTurn(turn: Turn, news: readonly Block[], tokens: number): void {
  const results = callsOf(turn).flatMap((call) => turn.results.filter((result) => result.callId === call.id));
  const heard = news.map((message) => spoken(message, tokens));
  const last = results.at(-1);
  // While a web call of the model's is open, only results may follow it, so the news goes inside the last.
  if (last && turn.messages.at(-1)?.content.some((part) => part.type === 'opaque' && part.step))
    last.text = [last.text, ...heard.splice(0)].join('\n\n');
  turn.givenIds.push(...news.flatMap((message) => citedIds(message.text)));
  turn.messages.push({ role: 'user', content: [...results, ...heard.map((text): Part => ({ type: 'text', text }))] });
  turn.results = [];
}

/** Stores a reply, and says whether the turn is over. */
function takeReply(ctx: Context, { thread }: Run, turn: Turn, reply: ModelReply, tokens: number): boolean {
  const outOfSteps = turn.modelCalls + 1 >= CAPS.steps;
  const ending: Answer['ending'] | null = absorb(turn, reply) ?? (outOfSteps ? 'cut-off' : null);
  // A fork hears what came while it was finishing, or its result could be out of date on arrival.
  const late = ending === 'complete' && thread.kind === 'fork' && !outOfSteps ? deliverBroadcasts(ctx, thread.id) : [];
  if (late.length > 0) {
    addUserTurn(turn, late, tokens);
    turn.text += '\n\nThat was before a broadcast arrived. Anything below takes its place where they differ.';
  }
  saveTurn(ctx, thread.id, turn);
  if (ending === null || late.length > 0) return false;
  const cutShort = outOfSteps && ending === 'cut-off' ? `\n\n(Stopped after ${CAPS.steps} steps.)` : '';
  const answer = storeAnswer(ctx, thread, { ...turn, text: turn.text + cutShort }, { ending, madeBy: reply.model });
  showReply(ctx, thread.id, answer.text);
  if (thread.kind === 'conversation') afterTurn(ctx, thread.id);
  return true;
}

/** Goes on until the reply is stored, and then gives null; or until the thread must give up its slot. */
async function continueTurn(ctx: Context, run: Run, turn: Turn, model: ModelInfo): Promise<Outcome | null> {
  const { thread, commit } = run;
  const tokens = toolResultTokens(model.contextTokens);
  for (;;) {
    if (callsOf(turn).length > 0) {
      if (!(await runOpenCalls(ctx, run, turn, tokens))) return 'waiting';
      commit(() => {
        addUserTurn(turn, [...deliverBroadcasts(ctx, thread.id), ...deliverReports(ctx, thread.id)], tokens);
        saveTurn(ctx, thread.id, turn);
      });
    }
    try {
      const reply = await askForReply(ctx, run, turn, model);
      if (commit(() => takeReply(ctx, run, turn, reply, tokens))) return null;
    } catch (error) {
      // Nobody is at hand to press Retry for a fork.
      const passing = hasCode(error, 'rate-limited', 'overloaded', 'connection-lost');
      if (!passing || thread.kind !== 'fork' || ++turn.setbacks > FORK_SETBACKS) throw error;
      commit(() => saveTurn(ctx, thread.id, turn));
      return { heldUntil: ctx.clock.now() + FORK_BACKOFF_MS * 2 ** turn.setbacks };
    }
  }
}

async function answerWithoutModel(ctx: Context, run: Run): Promise<void> {
  const { thread, commit } = run;
  if (thread.kind === 'fork')
    throw new ReverieError('no-model', 'A thread needs a chat model. Choose one in Settings.');
  commit(() => dropTurn(ctx, thread.id));
  for (const message of commit(() => gatherAsked(ctx, thread.id))) {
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

async function nextTurn(ctx: Context, run: Run, model: ModelInfo): Promise<Turn | undefined> {
  const { thread, commit } = run;
  const resumed = loadTurn(ctx, thread.id);
  if (resumed) return resumed;
  const asked = commit(() => gatherAsked(ctx, thread.id));
  if (asked.length === 0) return undefined;
  const turn = await openTurn(ctx, run, asked, model);
  turn.givenIds.push(...asked.filter(({ role }) => role === 'system').flatMap(({ text }) => citedIds(text)));
  commit(() => insertTurn(ctx, thread.id, turn));
  return turn;
}

/** The brain is a step, not a process: it reads the thread from the store, works until it must wait, and keeps nothing. */
export const runAgent: Runner = async (ctx, run) => {
  const { id, kind } = run.thread;
  const model = ctx.models.languageModel()?.describe('chat');
  if (!model) return answerWithoutModel(ctx, run).then(() => 'done');
  for (let turn; (turn = await nextTurn(ctx, run, model));) {
    const pause = await continueTurn(ctx, run, turn, model).finally(() => endStream(ctx, id));
    if (pause) return pause;
  }
  // A fork's result is not final while forks of its own are out.
  return kind === 'fork' && unreportedForks(ctx, id).length > 0 ? 'waiting' : 'done';
};
