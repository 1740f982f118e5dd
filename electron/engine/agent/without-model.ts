import { REMINDER_CHARS, timeAndRepeat } from '#shared/api/today.ts';
import { citationMark } from '#shared/citations.ts';
import { hasCode } from '#shared/errors.ts';
import { LIMITS } from '#shared/limits.ts';
import { type Block, type BlockPreview, Level, MADE_WITHOUT_MODEL } from '#shared/memory.ts';
import { draftOf } from '#shared/proposal.ts';
import { isoDay } from '#shared/time.ts';
import { chatIn, findBlocks, getBlock, messagesBefore } from '../data/index.ts';
import { type Context, preview as startOf, type Run } from '../kernel/index.ts';
import { previewOf } from '../memory/index.ts';
import { outdatedIn, recallContext } from '../recall/index.ts';
import { propose, screen } from '../review/index.ts';
import { standingMemory } from '../standing/index.ts';
import { dueToBringUp, hereAndNow, NO_TIME, readLine, setReminder } from '../today/index.ts';
import { cueOf } from './prompt/open-turn.ts';
import { type Gathered, nothingGathered, proposalNews } from './turn.ts';

const REMEMBER =
  /^\s*(?:please,?\s+|(?:can|could)\s+you\s+(?:please\s+)?(?=remember\s+that\b))?remember(?:\s+(?:that|this)\b)?[\s:,]+(?!(?:when|what|where|who|how|why)\b[^]*\?\s*$)(\S[^]*)$/i;
const FORGET =
  /^\s*(?:please,?\s+)?forget\s+(?:(?:what|everything|all|anything)(?:\s+(?:that\s+)?(?:I|you)(?:['’]ve)?(?:\s+\w+){1,2})?\s+)?about\s+(?:(?:the|my|our)\s+)?(?!(?:it|that|this)\W*$)(\S.{1,200}?)[\s.!]*$/i;
/** Not "remind me what…", which asks about the past. */
const REMIND =
  /^\s*(?:please,?\s+|(?:can|could|will|would)\s+you\s+(?:please\s+)?)?(?:remind\s+me|set\s+a\s+reminder(?:\s+for)?)[\s:,]+(?!(?:again,?\s+)?(?:(?:about|of)\s+)?(?:what|when|where|who|how|why|which|whether|if)\b)(\S[^]*)$/i;
const PASSAGES_SHOWN = 5;

/** Prepared away from the store's lock, and finished inside the transaction that stores the answer. */
export type Finish = () => Gathered;

function plainMarkdown(text: string): string {
  return text.replace(/[\\`*_[\]<>~|]|&(?=#?\w+;)|:(?=\/\/)|(?<=www)\.|@/gi, '\\$&');
}

function listItem(
  ctx: Context,
  { thread }: Run,
  { id, level, speaker, role, createdAt, preview }: BlockPreview,
): string {
  const outdated = outdatedIn(ctx, chatIn(thread), getBlock(ctx, chatIn(thread), id)).map(({ quote, why }) => {
    const claim = quote === null ? '' : `“${plainMarkdown(quote)}”: `;
    return ` *(${claim}${why.replace(/ by (?:ltm_\w+|the user)$/, '')})*`;
  });
  const who =
    level === 'message'
      ? (speaker ?? (role === 'user' ? 'You' : role === 'assistant' ? 'Assistant' : 'A note'))
      : level === 'episode'
        ? 'A conversation'
        : 'Remembered';
  return `- **${plainMarkdown(who)}, ${isoDay(createdAt)}:** ${plainMarkdown(preview)} ${citationMark(id)}${outdated.slice(0, PASSAGES_SHOWN).join('')}`;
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

async function citePassages(ctx: Context, run: Run, asked: Block, gathered: Gathered): Promise<Finish> {
  const { thread, signal } = run;
  const standing = await standingMemory(ctx, chatIn(thread), Infinity, signal);
  const cue = cueOf([asked]);
  const { hits, lexicalOnly } = await recallContext(ctx, {
    cue,
    audience: chatIn(thread),
    budget: ctx.settings.get().contextTokens,
    levels: Level.options,
    // An earlier question of the user's is like the cue, and answers nothing.
    exclude: ({ id, origin, role, text }) =>
      gathered.askedIds.includes(id) ||
      text === cue ||
      (origin === 'chat' && role === 'user' && /^[^.!\n]*[?？]\s*$/.test(text)),
    signal,
  });
  const known =
    hits.length > 0 ? [] : findBlocks(ctx, chatIn(thread), standing.ids.slice(0, PASSAGES_SHOWN)).map(previewOf);
  const listed = (blocks: readonly BlockPreview[]): string =>
    blocks.map((block) => listItem(ctx, run, block)).join('\n');
  const ranked = hits.toSorted((a, b) => b.score - a.score);
  // What the user approved is shown even where chatter outranks it.
  const shown = ranked.filter(
    (hit, rank) => rank < PASSAGES_SHOWN || hit.id === ranked.find(({ tier }) => tier === 'ltm')?.id,
  );
  const text = [
    shown.length > 0
      ? 'There is no chat model, so here is what memory holds on that:'
      : 'There is no chat model, and nothing in memory matches that. Your message is kept, and "Remember that…" proposes a memory.',
    listed(shown),
    known.length > 0 ? `Always known about you:\n\n${listed(known)}` : '',
  ];
  return () => ({
    ...gathered,
    lexicalOnly,
    givenIds: [...known, ...hits].map(({ id }) => id),
    standingCount: known.length,
    text: text.filter(Boolean).join('\n\n'),
  });
}

/** Null where the words may as well ask about the past, as "remind me about the trip" does. */
function remind(ctx: Context, { thread }: Run, message: Block, line: string, gathered: Gathered): Finish | null {
  const saying = (text: string) => (): Gathered => ({ ...gathered, text });
  const mayAsk = /^(about|of)\b/i.test(line);
  if (line.length > REMINDER_CHARS) return saying('That is too long for a reminder. Say it in a line or two.');
  try {
    const read = readLine(line, hereAndNow(ctx));
    if (!read) return mayAsk ? null : saying(`No reminder was set. ${NO_TIME}`);
    if (thread.incognito) return saying('This conversation is incognito, so it cannot set a reminder. Today can.');
    // "Remind me on Friday" is about what was said just before.
    const before = messagesBefore(ctx, chatIn(thread), thread.id, 2, message.position ?? 0).findLast(
      ({ role }) => role === 'user',
    );
    const about = /^(|it|this|that)$/i.test(read.text) ? before : undefined;
    const text = about ? startOf(about.text) : read.text || 'Reminder';
    return () => {
      const item = setReminder(ctx, { ...read, text, sourceId: (about ?? message).id });
      return saying(`I will remind you on **${timeAndRepeat(item)}**: ${plainMarkdown(item.text)}`)();
    };
  } catch (error) {
    if (!hasCode(error, 'invalid-input')) throw error;
    return mayAsk ? null : saying(`No reminder was set. ${plainMarkdown(error.message)}`);
  }
}

function reply(ctx: Context, run: Run, message: Block): Promise<Finish> {
  const gathered = nothingGathered([message.id]);
  const line = REMIND.exec(message.text)?.[1];
  const reminding = line && remind(ctx, run, message, line, gathered);
  if (reminding) return Promise.resolve(reminding);
  const phrase = !run.thread.incognito && FORGET.exec(message.text)?.[1];
  if (phrase) {
    const text = 'Here is what would be forgotten. Nothing goes until you confirm it.';
    return Promise.resolve(() => ({ ...gathered, text, toForget: { kind: 'phrase', text: phrase } }));
  }
  const words = REMEMBER.exec(message.text)?.[1]?.trim();
  return words ? proposeWords(ctx, run, message, words, gathered) : citePassages(ctx, run, message, gathered);
}

/**
 * A local model may take no tools, or say "Noted" and call none. What the user plainly asked for is then done as it is
 * with no model. Null if there is nothing to make up for.
 */
export async function makeUpForModel(ctx: Context, run: Run, turn: Gathered): Promise<Finish | null> {
  const message = findBlocks(ctx, chatIn(run.thread), turn.askedIds).findLast(({ role }) => role === 'user');
  if (!message || run.thread.kind !== 'conversation' || turn.steps.length > 0) return null;
  const line = REMIND.exec(message.text)?.[1];
  if (line) return remind(ctx, run, message, line, turn);
  // "Remember that trip?" is for the model to answer.
  const words = /[?？]\s*$/.test(message.text) ? undefined : REMEMBER.exec(message.text)?.[1]?.trim();
  return words ? proposeWords(ctx, run, message, words, turn) : null;
}

/**
 * With no chat model, "remember …" proposes those words, "remind me …" sets a reminder, "forget about …" offers to,
 * and anything else is answered with cited passages. What has fallen due is added, once.
 */
export async function replyWithoutModel(ctx: Context, run: Run, message: Block): Promise<Finish> {
  const finish = await reply(ctx, run, message);
  return () => {
    const gathered = finish();
    const due = dueToBringUp(ctx, run.thread, message);
    if (due.length === 0) return gathered;
    const lines = due.map(({ text, when }) => `- ${plainMarkdown(startOf(text))}${when === null ? '' : ` (${when})`}`);
    return {
      ...gathered,
      // So that forgetting the message which an item came from reaches this copy of it.
      givenIds: [...gathered.givenIds, ...due.flatMap(({ source }) => source?.blockId ?? [])],
      text: `${gathered.text}\n\nDue now:\n\n${lines.join('\n')}`,
    };
  };
}
