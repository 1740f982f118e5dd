import { hasCode, ReverieError, toFailure } from '#shared/errors.ts';
import { costAt } from '#shared/providers.ts';
import type { Thread } from '#shared/thread.ts';
import { type Instant, MINUTE, SECOND } from '#shared/time.ts';
import { ANY_JOB, BOOKKEEPING, countSeenAmong, insertCall, nextCount, readMark, writeMark } from '../data/index.ts';
import { type Context, estimateTokens } from '../kernel/index.ts';
import type { GenerateOptions, ModelInfo, ModelReply, ModelRequest, Usage } from '../ports/language-model.ts';
import { languageModelFor } from './choice.ts';
import { estimatePrompt } from './estimate.ts';
import { assertMayRead } from './private.ts';
import { watchCall } from './silence.ts';
import { budgetToday, tokensToday } from './spend.ts';

/** A `Run` is one. A job's calls count against the daily budget. */
export interface CallOptions extends Pick<GenerateOptions, 'signal' | 'onText'> {
  thread?: Pick<Thread, 'id' | 'kind' | 'priority'> & Partial<Pick<Thread, 'subjectId'>>;
  /** About once a second, while the call lasts. */
  onTick?: () => void;
  /** The ids of the blocks whose words are in the request. A job names them, and is refused any that lacks consent; a model elsewhere, any that must stay here. */
  sends?: readonly string[];
}

const SLOWED_MARK = 'slowed-until';
/** A place in the order of the threads' tickets, which no setting of the clock disturbs. */
const ANSWERED_MARK = 'model-answered';
const DEFAULT_SLOWDOWN_MS = 10 * SECOND;
const LONGEST_SLOWDOWN_MS = MINUTE;

export function slowedUntil(ctx: Context): Instant | null {
  const until = readMark(ctx, SLOWED_MARK);
  const left = until - ctx.clock.now();
  return left > 0 && left <= LONGEST_SLOWDOWN_MS ? until : null;
}

/** Whether the model has answered the user since a thread took this ticket. */
export function answeredSince(ctx: Context, ticket: number): boolean {
  return readMark(ctx, ANSWERED_MARK) > ticket;
}

/** Why background work may not use this model today; null if it may. A free model is never held back. */
function limitReached(ctx: Context, { usdPerMillion, priceUnknown, model }: ModelInfo): string | null {
  if (!priceUnknown && usdPerMillion.input + usdPerMillion.output === 0) return null;
  const { limitUsd, reached } = budgetToday(ctx);
  if (reached)
    return `Background work has used today's $${limitUsd.toFixed(2)}. It goes on tomorrow, or when you raise the budget.`;
  const tokens = priceUnknown ? tokensToday(ctx) : null;
  if (!tokens?.reached) return null;
  return `The price of ${model} is not known, and background work has used today's ${tokens.limitTokens.toLocaleString('en')} tokens. It goes on tomorrow, or when you enter the price or raise the limit.`;
}

/** Whether the daily budget holds back background calls in this role. */
export function overBudget(ctx: Context, role: ModelRequest['role']): boolean {
  const info = ctx.models.languageModel()?.describe(role);
  return info !== undefined && limitReached(ctx, info) !== null;
}

/** A stream that breaks off reports no usage, but what it used is still charged. */
function usageOfBrokenCall(info: ModelInfo, request: ModelRequest, streamed: string): Usage {
  const inputTokens = streamed ? estimatePrompt(request) : 0;
  const outputTokens = estimateTokens(streamed);
  const costUsd = costAt(info.usdPerMillion, inputTokens, outputTokens);
  return { inputTokens, cachedTokens: 0, outputTokens, costUsd };
}

/** The one way to a language model: within the budget, behind any rate limit, never silent for long, and on the record. */
export async function callModel(
  ctx: Context,
  request: ModelRequest,
  { thread, signal, onText, onTick, sends = [] }: CallOptions = {},
): Promise<ModelReply> {
  const model = languageModelFor(ctx, request.role, thread?.id);
  if (!model) throw new ReverieError('no-model', 'This needs a chat model. Choose one in Settings.');
  const background = thread?.kind === 'job';
  const info = model.describe(request.role);
  assertMayRead(ctx, info, [thread?.id ?? [], thread?.subjectId ?? [], sends].flat());
  if (
    background &&
    countSeenAmong(ctx, { ...ANY_JOB, role: request.role }, sends) < countSeenAmong(ctx, BOOKKEEPING, sends)
  )
    throw new ReverieError(
      'forbidden',
      'This would send an import to the model. Choose "Learn from it" in Import first.',
    );
  const limit = background ? limitReached(ctx, info) : null;
  if (limit !== null) throw new ReverieError('over-budget', limit);
  const until = slowedUntil(ctx);
  // A rate limit is a service's, and does not hold up a model on this machine.
  if (until !== null && !info.onMachine) await ctx.clock.sleep(until - ctx.clock.now(), signal);

  const entry = { role: request.role, purpose: request.purpose, threadId: thread?.id ?? null, background };
  const record = (usage: Usage, name: string, ending: string): void => {
    const unpriced = info.priceUnknown === true && usage.costUsd === 0;
    insertCall(ctx, { ...entry, at: ctx.clock.now(), ...usage, model: name, ending, unpriced });
  };
  const watch = watchCall(ctx, request, { threadId: thread?.id, info, onTick });
  let streamed = '';
  const hear = (delta: string): void => {
    watch.heard();
    streamed += delta;
    onText?.(delta);
  };
  const reply = await model
    .generate(
      { priority: thread?.priority, ...request },
      {
        signal: signal ? AbortSignal.any([signal, watch.signal]) : watch.signal,
        onText: hear,
        onWork: watch.heard,
        onLocked: watch.locked,
      },
    )
    .finally(watch.end)
    .catch(async (cause: unknown) => {
      const error: unknown = watch.signal.aborted ? watch.signal.reason : cause;
      await ctx.writable();
      record(usageOfBrokenCall(info, request, streamed), info.model, toFailure(error).code);
      if (hasCode(error, 'rate-limited')) {
        writeMark(
          ctx,
          SLOWED_MARK,
          ctx.clock.now() + Math.min(error.retryAfterMs ?? DEFAULT_SLOWDOWN_MS, LONGEST_SLOWDOWN_MS),
        );
      }
      throw error;
    });
  // A reply that has been paid for waits for long work, and is not asked for again.
  await ctx.writable();
  record(reply.usage, reply.model, reply.stop);
  // Not a job's call: two jobs that each fail half-way would set each other going for ever.
  if (!background) writeMark(ctx, ANSWERED_MARK, nextCount(ctx, 'ticket'));
  return reply;
}

export function textOf(reply: Pick<ModelReply, 'content'>): string {
  return reply.content.map((part) => (part.type === 'text' ? part.text : '')).join('');
}
