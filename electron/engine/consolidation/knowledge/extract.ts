import type { Block } from '#shared/memory.ts';
import type { ProposalOrigin } from '#shared/proposal.ts';
import type { Thread } from '#shared/thread.ts';
import { factDayIfAny } from '#shared/time.ts';
import {
  advance,
  type Bookmark,
  endOf,
  findThread,
  jobIn,
  progressOf,
  spokenBefore,
  spokenFrom,
} from '../../data/index.ts';
import { clipToTokens, type Context, element, estimateTokens, fitting, type Run, section } from '../../kernel/index.ts';
import { wordsOf } from '../../memory/index.ts';
import { isKeptFrom } from '../../models/index.ts';
import { pagesToShow } from '../../pages/index.ts';
import { extractorExamples, screenImported } from '../../review/index.ts';
import { readingLoops } from '../../today/index.ts';
import { consolidate, hasModel, type Room, roomFor, showMessage, type Step } from '../consolidate.ts';
import { episodesCovering } from '../episodes/covering.ts';
import { spanOf } from '../episodes/tree.ts';
import { prepareActions } from './carry-out.ts';
import { judge } from './judge.ts';
import { type Known, knownFor, rejectedSince } from './known.ts';
import { portionOf } from './portion.ts';
import { EXTRACT_SYSTEM, Extraction } from './prompt.ts';

export const MESSAGES_PER_CALL = 40;
/** The other side is read only to make sense of the user's replies. */
export const MOST_CONTEXT_TOKENS = 300;
const LEAD_IN_MESSAGES = 2;
const EPISODE_TOKENS = 300;
const KNOWN_TOKENS = 120;
/** Of the prompt. The known memories get what the others leave. */
const SHARE = {
  messages: 0.55,
  oneMessage: 0.45,
  episode: 0.08,
  leadIn: 0.08,
  examples: 0.08,
  rejected: 0.08,
  loops: 0.06,
  pages: 0.06,
} as const;

type Origin = Extract<ProposalOrigin, 'per-turn' | 'background'>;

const isEvidence = (message: Block): boolean => message.role === 'user';

function show(message: Block, room: Room, key?: string): string {
  const most = room.prompt * SHARE.oneMessage;
  return key === undefined
    ? showMessage(message, message.summary ?? wordsOf(message), Math.min(MOST_CONTEXT_TOKENS, most))
    : showMessage(message, message.text, most, key);
}

function showKnown([key, { draft }]: [string, Known]): string {
  const until = factDayIfAny(draft.validUntil);
  return element('memory', { key, project: draft.scope, until }, clipToTokens(draft.text, KNOWN_TOKENS));
}

function keyed(prefix: string, list: readonly Known[]): [string, Known][] {
  return list.map((known, index) => [`${prefix}${index + 1}`, known]);
}

/** What one call reads: all that anybody said from one bookmark to the next. That can be a portion of one message. */
interface Stretch {
  thread: Thread;
  messages: Block[];
  from: Bookmark;
  to: Bookmark;
}

function nextStretch(ctx: Context, thread: Thread, from: Bookmark, room: Room): Stretch {
  const next = spokenFrom(ctx, jobIn(thread), thread.id, from.extractedEnd, MESSAGES_PER_CALL + 1);
  const after = (count: number): Bookmark => ({
    extractedEnd: next[count]?.position ?? endOf(ctx, thread.id),
    extractedChars: 0,
  });
  const most = room.prompt * SHARE.oneMessage;
  const isLong = (message: Block): boolean => isEvidence(message) && estimateTokens(message.text) > most;

  const [first] = next;
  // The message that was half read may have been forgotten since.
  const start = first?.position === from.extractedEnd ? from.extractedChars : 0;
  if (first && (start > 0 || isLong(first))) {
    const { text, nextStart } = portionOf(first.text, start, most);
    const to = nextStart === null ? after(1) : { extractedEnd: spanOf(first).position, extractedChars: nextStart };
    return { thread, messages: [{ ...first, text }], from, to };
  }
  const whole = next.slice(0, Math.min(MESSAGES_PER_CALL, ...next.map((one, at) => (isLong(one) ? at : Infinity))));
  const fit = fitting(whole, room.prompt * SHARE.messages, (message) =>
    show(message, room, isEvidence(message) ? 'm00' : undefined),
  );
  const count = Math.max(1, fit.length);
  return { thread, messages: next.slice(0, count), from, to: after(count) };
}

/** Per-turn capture and consolidation may both have read a stretch. The first to finish counts. */
function finish(ctx: Context, { thread, from, to }: Stretch, write?: () => void): void {
  const { extractedEnd, extractedChars } = progressOf(ctx, thread.id);
  if (extractedEnd !== from.extractedEnd || extractedChars !== from.extractedChars) return;
  write?.();
  advance(ctx, thread.id, to);
}

/** What the messages are part of: the episode over them, and the turns that led up to them. */
function settingOf(
  ctx: Context,
  thread: Thread,
  from: number,
  end: number,
  room: Room,
): { blocks: Block[]; episodes: string[]; leadIn: string[] } {
  const cover = episodesCovering(
    ctx,
    jobIn(thread),
    thread.id,
    end,
    Math.min(EPISODE_TOKENS, room.prompt * SHARE.episode),
  ).episodes;
  // With the whole conversation in the prompt, its summary would only say the same again.
  const episodes = from === 0 && end >= endOf(ctx, thread.id) ? [] : cover;
  const before = spokenBefore(ctx, jobIn(thread), thread.id, from, LEAD_IN_MESSAGES);
  const leadIn = fitting(before, room.prompt * SHARE.leadIn, (message) => show(message, room)).reverse();
  return {
    blocks: [...episodes, ...leadIn],
    episodes: episodes.map((episode) => element('episode', {}, episode.text)),
    leadIn: leadIn.map((message) => show(message, room)),
  };
}

async function extractStep(ctx: Context, stretch: Stretch, room: Room, origin: Origin): Promise<Step<Extraction>> {
  const { thread, messages, from, to } = stretch;
  const said = messages.filter(isEvidence);
  const related = await knownFor(ctx, thread, said);
  const keys = new Map(said.map((message, index) => [message, `m${index + 1}`]));
  const setting = settingOf(ctx, thread, from.extractedEnd, to.extractedEnd, room);
  const [examples = ''] = fitting([extractorExamples(ctx, jobIn(thread))], room.prompt * SHARE.examples, String);
  const turns = messages.map((message) => show(message, room, keys.get(message)));
  const conversation = section('conversation', [...setting.episodes, ...setting.leadIn, ...turns], {
    project: thread.scope,
  });
  const rejected = fitting(keyed('r', rejectedSince(ctx, thread, said)), room.prompt * SHARE.rejected, showKnown);
  const declined = section('declined', rejected.map(showKnown));
  const loops = readingLoops(ctx, thread, said, room.prompt * SHARE.loops);
  const named = fitting(pagesToShow(ctx, jobIn(thread), said), room.prompt * SHARE.pages, ({ markup }) => markup);
  const pages = section(
    'pages',
    named.map(({ markup }) => markup),
  );
  const known = fitting(
    keyed('k', related),
    room.prompt - estimateTokens(examples + declined + pages + loops.text + conversation),
    showKnown,
  );
  const shown = {
    evidence: new Map(Array.from(keys, ([message, key]) => [key, message])),
    known: new Map(known),
    rejected: new Map(rejected),
    pages: { audience: jobIn(thread), ids: new Map(named.map(({ key, id }) => [key, id])) },
  };
  const batchId = said.at(-1)?.importId ?? (said.at(-1)?.origin === 'import' ? thread.importId : null);
  const children = [...messages, ...setting.blocks, ...[...known, ...rejected].flatMap(([, { blocks }]) => blocks)];

  return {
    children,
    question: {
      purpose: 'extract',
      system: EXTRACT_SYSTEM,
      prompt: [examples, section('known', known.map(showKnown)), declined, pages, loops.text, conversation]
        .filter(Boolean)
        .join('\n\n'),
      schema: Extraction,
      maxTokens: room.reply,
    },
    async keep(reply, madeBy) {
      const provenance = {
        origin: batchId === null ? origin : 'import',
        madeBy,
        threadId: thread.id,
        batchId,
        inView: [...children.map(({ id }) => id), ...loops.blockIds, ...named.flatMap(({ blockIds }) => blockIds)],
      } as const;
      const write = await prepareActions(ctx, judge(reply, shown), provenance);
      return () =>
        finish(ctx, stretch, () => {
          write();
          loops.keep(reply, shown.evidence, provenance);
        });
    },
  };
}

/**
 * Proposes memories from each message of a conversation that has not been extracted from, in whichever capture mode.
 * With no model it does nothing, and the messages wait for one.
 */
export async function extractFromThread(ctx: Context, run: Run, threadId: string, origin: Origin): Promise<void> {
  for (;;) {
    const thread = findThread(ctx, threadId);
    const from = progressOf(ctx, threadId);
    if (thread?.kind !== 'conversation' || from.extractedEnd >= endOf(ctx, threadId) || !hasModel(ctx)) return;
    if (isKeptFrom(ctx, 'consolidation', threadId)) return;

    const room = roomFor(ctx, EXTRACT_SYSTEM);
    const stretch = nextStretch(ctx, thread, from, room);
    if (stretch.messages.some(isEvidence)) await consolidate(ctx, run, await extractStep(ctx, stretch, room, origin));
    else {
      // An import's notes were proposed with no model. This is the first time that one may read them.
      const notes = stretch.messages.filter(({ role }) => role === 'document');
      const write = await screenImported(ctx, run, jobIn(thread), notes);
      run.commit(() => finish(ctx, stretch, write));
    }
  }
}
