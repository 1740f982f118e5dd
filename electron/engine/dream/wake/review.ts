import { ReverieError, toFailure } from '#shared/errors.ts';
import type { Proposal } from '#shared/proposal.ts';
import { nothingGathered, type Tool, toolsNamed } from '../../agent/index.ts';
import type { Context, Run, Runner } from '../../kernel/index.ts';
import type { ModelMessage, ToolCallPart, ToolResultPart } from '../../ports/language-model.ts';
import { advise, reviewableByAgent, selectProposals } from '../../review/index.ts';
import { safeToStore } from '../../secrets/index.ts';
import { callModel } from '../../spend/index.ts';
import { readMark, writeMark } from '../../store/index.ts';
import { queueJob, runJob } from '../../threads/index.ts';
import { WAKE_REVIEW } from '../prompts.ts';
import { dossier, folderOf } from './dossier.ts';
import { verdictTools } from './tools.ts';

export const REVIEW_JOB = { job: 'wake-review', title: 'Reviewing proposals' };

const REVIEWED_MARK = 'wake-reviewed';
const MOST = { batch: 10, batches: 5, steps: 6, resultTokens: 1500 } as const;
const WINDOW_TOKENS_PER_PROPOSAL = 4000;

function unjudged(ctx: Context, batch: readonly Proposal[]): Proposal[] {
  return batch
    .flatMap(({ id }) => selectProposals(ctx, `id = ? AND state = 'pending'`, id))
    .filter(({ advice }) => !advice);
}

async function answerCall(
  ctx: Context,
  run: Run,
  tools: readonly Tool[],
  { id: callId, name, input }: ToolCallPart,
): Promise<ToolResultPart> {
  try {
    const tool = tools.find((known) => known.name === name);
    if (!tool) throw new ReverieError('not-found', 'There is no such tool.');
    const turn = { ...nothingGathered([]), tools: [], broadcasts: 0 };
    const done = await tool
      .prepare(input)
      .run({ ctx, thread: run.thread, turn, callId, signal: run.signal, tokens: MOST.resultTokens });
    return {
      type: 'tool-result',
      callId,
      text: safeToStore(typeof done === 'string' ? done : (run.commit(done) ?? '')),
      isError: false,
    };
  } catch (error) {
    run.signal.throwIfAborted();
    return { type: 'tool-result', callId, text: toFailure(error).message, isError: true };
  }
}

async function reviewBatch(ctx: Context, run: Run, batch: readonly Proposal[], folder: string | null): Promise<void> {
  const tools = [
    ...verdictTools(batch),
    ...toolsNamed(['recall', ...(folder === null ? [] : ['list_files', 'read_file', 'search_files'])]),
  ];
  const inFolder = { ...run, thread: { ...run.thread, folder } };
  const text = (await Promise.all(batch.map((proposal) => dossier(ctx, proposal)))).join('\n');
  const messages: ModelMessage[] = [{ role: 'user', content: [{ type: 'text', text }] }];
  for (let step = 0; step < MOST.steps && unjudged(ctx, batch).length > 0; step++) {
    const reply = await callModel(
      ctx,
      {
        role: 'chat',
        purpose: 'wake-review',
        system: WAKE_REVIEW,
        messages,
        tools,
        maxTokens: 300 + batch.length * 200,
      },
      run,
    );
    const results: ToolResultPart[] = [];
    for (const part of reply.content)
      if (part.type === 'tool-call') results.push(await answerCall(ctx, inFolder, tools, part));
    if (results.length === 0) break;
    messages.push({ role: 'assistant', content: reply.content }, { role: 'user', content: results });
  }
  // Marked, so that a proposal which the model passes over is not paid for at every wake.
  run.commit(() =>
    unjudged(ctx, batch).map(({ id }) =>
      advise(ctx, id, { decision: 'leave', reason: 'The review came to no verdict on it.' }),
    ),
  );
}

export const runWakeReview: Runner = async (ctx, run) => {
  const newest = ctx.store.number('SELECT max(seq) FROM proposal');
  const window = ctx.models.languageModel()?.describe('chat').contextTokens ?? 0;
  const size = Math.min(MOST.batch, Math.ceil(window / WINDOW_TOKENS_PER_PROPOSAL));
  for (let round = 0; round < MOST.batches; round++) {
    const waiting = reviewableByAgent(ctx, size).map((proposal) => ({ proposal, folder: folderOf(ctx, proposal) }));
    if (!waiting[0]) {
      run.commit(() => writeMark(ctx.store, REVIEWED_MARK, newest));
      break;
    }
    const { folder } = waiting[0];
    await reviewBatch(
      ctx,
      run,
      waiting.filter((item) => item.folder === folder).map(({ proposal }) => proposal),
      folder,
    );
  }
  return 'done';
};

/** At a wake, this only queues a job, and only if background work has proposed something since the last. */
export function queueWakeReview(ctx: Context): void {
  if (ctx.settings.get().review === 'manual' || !ctx.models.languageModel()) return;
  const fresh = ctx.store.number(
    `SELECT 1 FROM proposal WHERE state = 'pending' AND seq > ? AND origin != 'asked' LIMIT 1`,
    readMark(ctx.store, REVIEWED_MARK),
  );
  if (fresh > 0) queueJob(ctx, REVIEW_JOB);
}

export async function reviewNow(ctx: Context, signal: AbortSignal): Promise<Proposal[]> {
  if (ctx.settings.get().review === 'manual')
    throw new ReverieError(
      'forbidden',
      'The review policy is manual, so only you decide. "reverie config set review assisted" changes that.',
    );
  if (!ctx.models.languageModel())
    throw new ReverieError(
      'no-model',
      'The wake review needs a chat model. Choose one in Settings, or use "reverie proposals".',
    );
  const advised = (): string[] => ctx.store.column<string>('SELECT proposalId FROM advice');
  const before = new Set(advised());
  await runJob(ctx, REVIEW_JOB, signal);
  return advised()
    .filter((id) => !before.has(id))
    .flatMap((id) => selectProposals(ctx, 'id = ?', id));
}
