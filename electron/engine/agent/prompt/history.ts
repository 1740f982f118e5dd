import type { Block } from '#shared/memory.ts';
import type { Thread } from '#shared/thread.ts';
import { filesInPrompt, type FilesInPrompt } from '../../attachments/index.ts';
import { episodesCovering, requestEpisodes } from '../../consolidation/index.ts';
import { answersFromProjects, chatIn, messagesBefore, stepsCutShortIn } from '../../data/index.ts';
import {
  clipToTokens,
  type Context,
  element,
  enclose,
  escapeTags,
  estimateTokens,
  preview,
  section,
} from '../../kernel/index.ts';
import type { ModelMessage, Part } from '../../ports/language-model.ts';
import { entryFor, outdatedIn, withClaimsMarked } from '../../recall/index.ts';
import { isForeign } from '../projects.ts';
import { callsSent, unansweredIds } from '../turn.ts';
import type { Budget } from './budget.ts';

const MOST_MESSAGES = 600;
/** The cut moves this many messages at a time, so that most turns repeat the last one's prefix. */
const CUT_STEP = 16;
const EPISODE_SHARE = 0.2;
const EXTRACT_SHARE = 0.1;
const EXTRACT_TOKENS = 40;

export interface History {
  messages: ModelMessage[];
  /** Messages from here on are in the prompt word for word. */
  firstPosition: number;
  /** The last few turns, by which a follow-up is recalled. */
  recentTurns: string[];
  /** Those of these messages, and of the ones that are asked. */
  files: FilesInPrompt;
}

/** As the model reads it. Only what the user or the model said stands outside a tag. */
export function spoken(message: Block, tokens: number): string {
  const text = clipToTokens(message.text, tokens);
  if (message.role === 'system' || message.role === 'document') return element('notification', {}, text);
  return message.role === 'user' && message.speaker ? `${message.speaker}: ${text}` : text;
}

const WITHHELD = '(Left out here, because it drew on another project.)';

/** A conversation that was moved into a project does not bring another project's memories in its answers. */
function readableBefore(ctx: Context, thread: Thread, before?: number): Block[] {
  const foreign = answersFromProjects(ctx, chatIn(thread), [thread.id]).filter((answer) => isForeign(answer, thread));
  const last = Math.max(-1, ...foreign.map(({ position }) => position ?? -1));
  // Nor in what its forks told it at that time.
  const isWithheld = ({ id, origin, position }: Block): boolean =>
    foreign.some((answer) => answer.id === id) || (origin === 'fork' && (position ?? 0) < last);
  return messagesBefore(ctx, chatIn(thread), thread.id, MOST_MESSAGES, before).map((message) =>
    isWithheld(message) ? { ...message, text: WITHHELD } : message,
  );
}

/** A reply that ended early has not said what it did, and the next would do it again. */
function withCallsSent(ctx: Context, thread: Thread, messages: readonly Block[]): Block[] {
  const sent = new Map(stepsCutShortIn(ctx, chatIn(thread), thread.id).map((answer) => [answer.id, callsSent(answer)]));
  return messages.map((message) => {
    const names = new Set(sent.get(message.id)?.map(({ tool, server = '' }) => `${tool} from ${server}`));
    const note = escapeTags(`(Cut short, having already called ${[...names].join(', ')}.)`);
    return names.size === 0 ? message : { ...message, text: `${message.text}\n\n${note}`.trim() };
  });
}

/** What the user said earlier in this very conversation may have been rejected or corrected since. */
function retold(ctx: Context, thread: Thread, message: Block, tokens: number): string {
  const outdated =
    message.role === 'user' || message.role === 'assistant' ? outdatedIn(ctx, chatIn(thread), message) : [];
  return outdated.length > 0 ? withClaimsMarked(spoken(message, tokens), outdated) : spoken(message, tokens);
}

function verbatimTail(earlier: readonly Block[], tokens: number): Block[] {
  let left = tokens;
  const cut = earlier.findLastIndex((message) => (left -= estimateTokens(spoken(message, tokens / 2))) < 0);
  const fitting = earlier.slice(cut + 1);
  if (cut === -1) return fitting;
  const step = fitting.findIndex((message) => (message.position ?? 0) % CUT_STEP === 0);
  return step !== -1 && step <= fitting.length / 2 ? fitting.slice(step) : fitting;
}

/** Episodes stand in for old turns, and extracts for those that consolidation has not reached, so there is no gap. */
function standIn(ctx: Context, thread: Thread, before: number, tokens: number): string {
  const { episodes, coveredUntil } = episodesCovering(ctx, chatIn(thread), thread.id, before, tokens * EPISODE_SHARE);
  const uncovered = readableBefore(ctx, thread, before).filter((message) => (message.position ?? 0) >= coveredUntil);
  if (uncovered.length > 0) requestEpisodes(ctx, thread.id);
  const every = Math.ceil((uncovered.length * EXTRACT_TOKENS) / (tokens * EXTRACT_SHARE));
  return section(
    'earlier',
    [
      ...episodes.map((episode) => entryFor(ctx, chatIn(thread), episode, episode.text).line),
      ...uncovered
        .filter((_, index) => index % every === 0)
        .map((message) =>
          enclose(
            'extract',
            { by: message.role },
            withClaimsMarked(preview(message.text, EXTRACT_TOKENS * 3), outdatedIn(ctx, chatIn(thread), message)),
          ),
        ),
    ],
    { about: 'the start of this conversation in brief; recall or inspect gives its exact words' },
  );
}

/** For a new version of an `old` answer, it ends where that one begins. */
export function historyOf(
  ctx: Context,
  thread: Thread,
  asked: readonly Block[],
  old: Block | undefined,
  budget: Budget,
): History {
  const tokens = budget.history;
  const unanswered = new Set(unansweredIds(ctx, thread.id));
  const earlier = withCallsSent(ctx, thread, readableBefore(ctx, thread, old?.position ?? undefined)).filter(
    (message) => !unanswered.has(message.id) && message.text.trim() !== '',
  );
  const tail = verbatimTail(earlier, tokens * (1 - EPISODE_SHARE - EXTRACT_SHARE));
  const firstPosition = tail[0]?.position ?? asked[0]?.position ?? 0;
  const opening =
    standIn(ctx, thread, firstPosition, tokens) ||
    (tail[0]?.role === 'assistant' ? '(The conversation opens with your message.)' : '');
  const told = tail.map((message) => ({ ...message, text: retold(ctx, thread, message, tokens / 3) }));
  const tokensIn = (list: readonly Block[]): number => estimateTokens(list.map(({ text }) => text).join(''));
  const files = filesInPrompt(
    ctx,
    thread.id,
    { earlierIds: tail.map(({ id }) => id), askedIds: asked.map(({ id }) => id) },
    budget.attached(estimateTokens(opening) + tokensIn(told) + Math.min(budget.newest, tokensIn(asked))),
  );
  const messages = [
    ...(opening ? [said('user', opening)] : []),
    ...told.map(({ id, role, text }) => said(role === 'assistant' ? 'assistant' : 'user', text, files.partsOf(id))),
  ];
  return {
    messages: messages.map((message, index) =>
      index === messages.length - 1 ? { ...message, stable: true } : message,
    ),
    firstPosition,
    recentTurns: tail.slice(-2).map((message) => preview(message.text, 600)),
    files,
  };
}

function said(role: ModelMessage['role'], text: string, files: readonly Part[] = []): ModelMessage {
  return { role, content: [...files, { type: 'text', text }] };
}
