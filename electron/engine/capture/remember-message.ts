import { replaceCitations } from '#shared/citations.ts';
import { ReverieError } from '#shared/errors.ts';
import { type Block, MADE_WITHOUT_MODEL } from '#shared/memory.ts';
import { type Draft, draftOf } from '#shared/proposal.ts';
import { findThread, getBlock, THE_USER } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { propose, redraft, screen } from '../review/index.ts';

/** Of a longer message, only the start is quoted and proposed. */
const QUOTE_CHARS = 2000;
const INSTRUCTION =
  'The user pressed "Remember this" on the turn that the draft copies. Give what is worth remembering from that turn. Split it only if it holds unrelated facts.';

interface Wording {
  drafts: Draft[];
  model: string;
  reason: string;
}

async function wordingFor(ctx: Context, message: Block, quote: string, signal: AbortSignal): Promise<Wording> {
  const text = message.role === 'assistant' ? replaceCitations(quote, () => '').trim() : quote;
  const verbatim = draftOf({ text: text || quote, scope: message.scope });
  const reason = 'You chose “Remember this”.';
  if (!ctx.models.languageModel()) return { drafts: [verbatim], model: MADE_WITHOUT_MODEL, reason };
  try {
    const sources = [{ blockId: message.id, quote }];
    return {
      ...(await redraft(ctx, { drafts: [verbatim], sources, instruction: INSTRUCTION, purpose: 'remember' }, signal)),
      reason,
    };
  } catch (error) {
    if (!(error instanceof ReverieError) || error.code === 'cancelled') throw error;
    return {
      drafts: [verbatim],
      model: MADE_WITHOUT_MODEL,
      reason: `${reason} These are the words as they were said, because the model failed: ${error.message}`,
    };
  }
}

export async function rememberMessage(
  ctx: Context,
  messageId: string,
  signal: AbortSignal,
): Promise<{ proposalIds: string[] }> {
  const message = getBlock(ctx, THE_USER, messageId);
  const { threadId } = message;
  const quote = message.text
    .trim()
    .slice(0, QUOTE_CHARS)
    .replace(/\p{Surrogate}$/u, '');
  if (message.level !== 'message' || threadId === null || quote === '')
    throw new ReverieError('invalid-input', 'That is not a message with words in it. Choose one that is.');
  if (findThread(ctx, threadId)?.incognito)
    throw new ReverieError('forbidden', 'Nothing is remembered from an incognito conversation. Say it in another one.');

  const { drafts, model, reason } = await wordingFor(ctx, message, quote, signal);
  const screened = await screen(
    ctx,
    drafts.map((draft) => ({
      change: { kind: 'create', draft },
      origin: 'asked',
      madeBy: model,
      reason,
      threadId,
      sources: [{ blockId: messageId, quote }],
    })),
  );
  const outcomes = ctx.store.transaction(() => screened.map((candidate) => propose(ctx, candidate)));
  if (outcomes.every(({ outcome }) => outcome === 'known'))
    ctx.emit({ type: 'notice', title: 'That is already remembered' });
  return {
    proposalIds: outcomes.flatMap((result) =>
      result.outcome === 'proposed' || result.outcome === 'pending' ? [result.id] : [],
    ),
  };
}
