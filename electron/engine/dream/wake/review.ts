import { ReverieError } from '#shared/errors.ts';
import { draftsOf, type Proposal } from '#shared/proposal.ts';
import { nothingGathered, toolsNamed } from '../../agent/index.ts';
import {
  advisedIds,
  ANY_JOB,
  BOOKKEEPING,
  folderBehind,
  hasUnaskedAfter,
  newestProposalSeq,
  readMark,
  THE_USER,
  writeMark,
} from '../../data/index.ts';
import type { Context, Run, Runner } from '../../kernel/index.ts';
import { callModel, type Exchange, runToolLoop } from '../../models/index.ts';
import { advise, findProposals, reviewableByAgent } from '../../review/index.ts';
import { queueJob, runJob } from '../../threads/index.ts';
import { WAKE_REVIEW } from '../prompts.ts';
import { dossier } from './dossier.ts';
import { verdictTools } from './tools.ts';

export const REVIEW_JOB = { job: 'wake-review', title: 'Reviewing proposals' };

const REVIEWED_MARK = 'wake-reviewed';
const MOST = { batch: 10, batches: 5, steps: 6, resultTokens: 1500 } as const;
const WINDOW_TOKENS_PER_PROPOSAL = 4000;

function unjudged(ctx: Context, batch: readonly Proposal[]): Proposal[] {
  return findProposals(
    ctx,
    ANY_JOB,
    batch.map(({ id }) => id),
  ).filter(
    ({ state, advice, version }) => state === 'pending' && !advice && batch.some((shown) => shown.version === version),
  );
}

async function reviewBatch(ctx: Context, run: Run, batch: readonly Proposal[], folder: string | null): Promise<void> {
  const tools = [
    ...verdictTools(batch),
    ...toolsNamed(['recall', ...(folder === null ? [] : ['list_files', 'read_file', 'search_files'])]),
  ];

  const text = await dossier(ctx, batch);
  const exchange: Exchange = {
    messages: [{ role: 'user', content: [{ type: 'text', text }] }],
    results: [],
    modelCalls: 0,
  };
  const request = {
    role: 'chat',
    purpose: 'wake-review',
    system: WAKE_REVIEW,
    tools,
    maxTokens: 300 + batch.length * 200,
  } as const;
  const setting = {
    ctx,
    audience: ANY_JOB,
    thread: { ...run.thread, folder },
    turn: { ...nothingGathered([]), tools: [], broadcasts: 0 },
    signal: run.signal,
    tokens: MOST.resultTokens,
    show: () => undefined,
  };
  await runToolLoop(run, {
    exchange,
    tools,
    setting: ({ id }) => ({ ...setting, callId: id }),
    ask: () =>
      exchange.modelCalls < MOST.steps && unjudged(ctx, batch).length > 0
        ? callModel(ctx, { ...request, messages: exchange.messages }, run)
        : null,
    replied: ({ stop }) => stop !== 'tool-use',
  });
  // Marked, so that a proposal which the model passes over is not paid for at every wake.
  run.commit(() =>
    unjudged(ctx, batch).map(({ id }) =>
      advise(ctx, id, { decision: 'leave', reason: 'The review came to no verdict on it.' }),
    ),
  );
}

export const runWakeReview: Runner = async (ctx, run) => {
  const newest = newestProposalSeq(ctx, BOOKKEEPING);
  const window = ctx.models.languageModel()?.describe('chat').contextTokens ?? 0;
  const size = Math.min(MOST.batch, Math.ceil(window / WINDOW_TOKENS_PER_PROPOSAL));
  for (let round = 0; round < MOST.batches; round++) {
    const waiting = reviewableByAgent(ctx, size).map((proposal) => ({
      proposal,
      folder: folderBehind(ctx, ANY_JOB, draftsOf(proposal)[0]?.scope ?? null, proposal.id),
    }));
    if (!waiting[0]) {
      run.commit(() => writeMark(ctx, REVIEWED_MARK, newest));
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
  if (hasUnaskedAfter(ctx, BOOKKEEPING, readMark(ctx, REVIEWED_MARK))) queueJob(ctx, REVIEW_JOB);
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
  const before = new Set(advisedIds(ctx));
  await runJob(ctx, REVIEW_JOB, signal);
  return findProposals(
    ctx,
    THE_USER,
    advisedIds(ctx).filter((id) => !before.has(id)),
  );
}
