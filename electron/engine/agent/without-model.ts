import { citationMark } from '#shared/citations.ts';
import { LIMITS } from '#shared/limits.ts';
import { type Block, type BlockPreview, MADE_WITHOUT_MODEL } from '#shared/memory.ts';
import { draftOf } from '#shared/proposal.ts';
import { isoDay } from '#shared/time.ts';
import { chatIn, coreBlocks } from '../data/index.ts';
import type { Context, Run } from '../kernel/index.ts';
import { previewOf } from '../memory/index.ts';
import { recallContext } from '../recall/index.ts';
import { propose, screen } from '../review/index.ts';
import { cueOf } from './prompt/open-turn.ts';
import { type Gathered, nothingGathered, proposalNews } from './turn.ts';

const REMEMBER =
  /^\s*(?:please,?\s+|(?:can|could)\s+you\s+(?:please\s+)?(?=remember\s+that\b))?remember(?:\s+(?:that|this)\b)?[\s:,]+(?!(?:when|what|where|who|how|why)\b[^]*\?\s*$)(\S[^]*)$/i;
const PASSAGES_SHOWN = 5;

/** Prepared away from the store's lock, and finished inside the transaction that stores the answer. */
type Finish = () => Gathered;

function plainMarkdown(text: string): string {
  return text.replace(/[\\`*_[\]<>~|]|&(?=#?\w+;)|:(?=\/\/)|(?<=www)\.|@/gi, '\\$&');
}

function listItem({ id, level, speaker, role, createdAt, preview }: BlockPreview): string {
  const who =
    level === 'message'
      ? (speaker ?? (role === 'user' ? 'You' : role === 'assistant' ? 'Assistant' : 'A note'))
      : level === 'episode'
        ? 'A conversation'
        : 'Remembered';
  return `- **${plainMarkdown(who)}, ${isoDay(createdAt)}:** ${plainMarkdown(preview)} ${citationMark(id)}`;
}

async function proposeWords(
  ctx: Context,
  { thread }: Run,
  message: Block,
  words: string,
  gathered: Gathered,
): Promise<Finish> {
  if (thread.incognito)
    return () => ({ ...gathered, text: 'This conversation is incognito, so nothing from it is remembered.' });
  if (words.length > LIMITS.memoryChars)
    return () => ({
      ...gathered,
      text: 'That is too long for one memory. It stays in this conversation, where recall finds it.',
    });
  const draft = draftOf({ text: words.charAt(0).toUpperCase() + words.slice(1), scope: thread.scope });
  const screened = await screen(ctx, [
    {
      change: { kind: 'create', draft },
      origin: 'asked',
      madeBy: MADE_WITHOUT_MODEL,
      threadId: thread.id,
      sources: [{ blockId: message.id, quote: words }],
      reason: 'You asked for it to be remembered.',
    },
  ]);
  return () => ({
    ...gathered,
    text: screened.map((candidate) => proposalNews(propose(ctx, candidate), gathered)).join('\n'),
  });
}

async function citePassages(
  ctx: Context,
  { thread, signal }: Run,
  asked: readonly Block[],
  gathered: Gathered,
): Promise<Finish> {
  const cue = cueOf(asked);
  const { hits, lexicalOnly } = await recallContext(ctx, {
    cue,
    audience: chatIn(thread),
    budget: ctx.settings.get().contextTokens,
    // An earlier question of the user's is like the cue, and answers nothing.
    exclude: ({ id, origin, role, text }) =>
      gathered.askedIds.includes(id) ||
      text === cue ||
      (origin === 'chat' && role === 'user' && /^[^.!\n]*[?？]\s*$/.test(text)),
    signal,
  });
  const core = coreBlocks(ctx, chatIn(thread)).map(previewOf);
  const ranked = hits.toSorted((a, b) => b.score - a.score);
  // What the user approved is shown even where chatter outranks it.
  const shown = ranked.filter(
    (hit, rank) => rank < PASSAGES_SHOWN || hit.id === ranked.find(({ tier }) => tier === 'ltm')?.id,
  );
  const text = [
    shown.length > 0
      ? 'There is no chat model, so here is what memory holds on that:'
      : 'There is no chat model, and nothing in memory matches that. Your message is kept, and "Remember that…" proposes a memory.',
    shown.map(listItem).join('\n'),
    shown.length === 0 && core.length > 0
      ? `Always known about you:\n\n${core.slice(0, PASSAGES_SHOWN).map(listItem).join('\n')}`
      : '',
  ];
  return () => ({
    ...gathered,
    lexicalOnly,
    givenIds: [...core, ...hits].map(({ id }) => id),
    text: text.filter(Boolean).join('\n\n'),
  });
}

/** With no chat model, "remember …" proposes those words, and anything else is answered with cited passages. */
export function replyWithoutModel(ctx: Context, run: Run, message: Block): Promise<Finish> {
  const gathered = nothingGathered([message.id]);
  const words = message.role === 'user' ? REMEMBER.exec(message.text)?.[1]?.trim() : undefined;
  return words ? proposeWords(ctx, run, message, words, gathered) : citePassages(ctx, run, [message], gathered);
}
