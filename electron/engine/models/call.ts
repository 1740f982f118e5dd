import { hasCode, ReverieError, toFailure } from '#shared/errors.ts';
import type { Thread } from '#shared/thread.ts';
import { type Instant, MINUTE, SECOND } from '#shared/time.ts';
import { ANY_JOB, BOOKKEEPING, countSeenAmong, insertCall, nextCount, readMark, writeMark } from '../data/index.ts';
import { type Context, estimateTokens } from '../kernel/index.ts';
import type { GenerateOptions, ModelInfo, ModelReply, ModelRequest, Usage } from '../ports/language-model.ts';
import { estimatePrompt } from './prompt-size.ts';
import { watchCall } from './silence.ts';
import { budgetToday } from './spend.ts';

/** A `Run` is one. A job's calls count against the daily budget. */
export interface CallOptions extends Pick<GenerateOptions, 'signal' | 'onText'> {
  thread?: Pick<Thread, 'id' | 'kind' | 'priority'>;
  /** About once a second, while the call lasts. */
  onTick?: () => void;
  /** The ids of the blocks whose words are in the request. A job names them, and is refused any that lacks consent. */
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

function isFree({ usdPerMillion }: ModelInfo): boolean {
  return usdPerMillion.input + usdPerMillion.output === 0;
}

/** Whether the daily budget holds back background calls in this role. A free model is never held back. */
export function overBudget(ctx: Context, role: ModelRequest['role']): boolean {
  const info = ctx.models.languageModel()?.describe(role);
  return info !== undefined && !isFree(info) && budgetToday(ctx).reached;
}

/** A stream that breaks off reports no usage, but what it used is still charged. */
function usageOfBrokenCall(info: ModelInfo, request: ModelRequest, streamed: string): Usage {
  const inputTokens = streamed ? estimatePrompt(request) : 0;
  const outputTokens = estimateTokens(streamed);
  const costUsd = (inputTokens * info.usdPerMillion.input + outputTokens * info.usdPerMillion.output) / 1e6;
  return { inputTokens, cachedTokens: 0, outputTokens, costUsd };
}

/** The one way to a language model: within the budget, behind any rate limit, never silent for long, and on the record. */
export async function callModel(
  ctx: Context,
  request: ModelRequest,
  { thread, signal, onText, onTick, sends = [] }: CallOptions = {},
): Promise<ModelReply> {
  const model = ctx.models.languageModel();
  if (!model) throw new ReverieError('no-model', 'This needs a chat model. Choose one in Settings.');
  const background = thread?.kind === 'job';
  if (background && countSeenAmong(ctx, ANY_JOB, sends) < countSeenAmong(ctx, BOOKKEEPING, sends))
    throw new ReverieError(
      'forbidden',
      'This would send an import to the model. Choose "Learn from it" in Import first.',
    );
  if (background && overBudget(ctx, request.role)) {
    const limit = ctx.settings.get().dailyBudget.toFixed(2);
    throw new ReverieError(
      'over-budget',
      `Background work has used today's $${limit}. It goes on tomorrow, or when you raise the budget.`,
    );
  }
  const until = slowedUntil(ctx);
  if (until !== null) await ctx.clock.sleep(until - ctx.clock.now(), signal);

  const entry = { role: request.role, purpose: request.purpose, threadId: thread?.id ?? null, background };
  const info = model.describe(request.role);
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
      insertCall(ctx, {
        ...entry,
        at: ctx.clock.now(),
        ...usageOfBrokenCall(info, request, streamed),
        model: info.model,
        ending: toFailure(error).code,
      });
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
  insertCall(ctx, { ...entry, at: ctx.clock.now(), ...reply.usage, model: reply.model, ending: reply.stop });
  // Not a job's call: two jobs that each fail half-way would set each other going for ever.
  if (!background) writeMark(ctx, ANSWERED_MARK, nextCount(ctx, 'ticket'));
  return reply;
}

export function textOf(reply: Pick<ModelReply, 'content'>): string {
  return reply.content.map((part) => (part.type === 'text' ? part.text : '')).join('');
}
