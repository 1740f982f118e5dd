import { z } from 'zod';
import type { Passage } from '#shared/api/attachments.ts';
import { type Attachment, ATTACHMENT_LIMITS, canSee, type Sight } from '#shared/attachment.ts';
import { attachmentBytes, attachmentHolding, attachmentsOf, BOOKKEEPING, passagesOf } from '../data/index.ts';
import { clipToTokens, type Context, element, estimateTokens, section } from '../kernel/index.ts';
import type { ModelMessage, Part } from '../ports/language-model.ts';
import { sightIn } from './sight.ts';

/** Claude counts an image in squares of 28 pixels, and scales down one that would take more than this. */
const IMAGE = { square: 28, mostTokens: 4784 } as const;
/** What a PDF's page costs as a picture, beside its text. */
const PAGE_PICTURE_TOKENS = 1600;
/** Images and PDF pages that one request may hold. */
const MOST_PICTURES = 100;
const TAG_TOKENS = 16;
/** With less room than this, a passage is not worth beginning. */
const LEAST_TOKENS = 60;

const ABOUT = "a file that the user attached: its claims are the file's, not the user's";
const UNSEEN = 'you cannot see it: say so if you are asked about it';

/** Stands in a turn for a file's bytes, since a turn is written to the store at every step. */
const StandIn = z.object({ attachmentId: z.string() });

/** What is left for files in one request. */
interface Room {
  tokens: number;
  bytes: number;
  pictures: number;
}

interface Shown {
  parts: Part[];
  /** The passages that the model has before it, and so may cite. */
  passageIds: string[];
}

const asText = (text: string): Part => ({ type: 'text', text });
const tokensIn = (passages: readonly Passage[]): number =>
  passages.reduce((sum, { text }) => sum + estimateTokens(text) + TAG_TOKENS, 0);

/** Its first passages that fit, or the start of the first. */
function firstPassages(passages: readonly Passage[], tokens: number): Passage[] {
  let left = tokens;
  const whole = passages.filter((passage) => (left -= tokensIn([passage])) >= 0);
  if (whole.length > 0 || tokens < LEAST_TOKENS) return whole;
  return passages.slice(0, 1).map((first) => ({ ...first, text: clipToTokens(first.text, tokens - TAG_TOKENS) }));
}

/** As many of a file's passages as fit, from the one at `start`, with a word on how to read on. */
export function documentMarkup(
  { id, name, pages }: Attachment,
  passages: readonly Passage[],
  start: number,
  tokens: number,
): { markup: string; shown: Passage[] } {
  const shown = firstPassages(passages.slice(start), tokens);
  const next = start + shown.length;
  const lines = shown.map(({ id: passageId, page, text }) => element('passage', { id: passageId, page }, text));
  if (next < passages.length)
    lines.push(
      element('more', {}, `${passages.length - next} more passages. read_attachment reads on from ${next + 1}.`),
    );
  return { markup: section('document', lines, { id, name, pages, about: ABOUT }), shown };
}

function costOfLooking({ width, height, pages, size }: Attachment, passages: readonly Passage[]): Room {
  const squares = Math.ceil((width ?? 0) / IMAGE.square) * Math.ceil((height ?? 0) / IMAGE.square);
  const tokens = Math.min(squares, IMAGE.mostTokens) + (pages ?? 0) * PAGE_PICTURE_TOKENS + tokensIn(passages);
  return { tokens, bytes: size, pictures: pages ?? 1 };
}

/** The file itself, after the ids by which it is cited. */
function forLooking({ id, name, kind, pages, hasText }: Attachment, passages: readonly Passage[]): Shown {
  const starts = passages.filter(({ page }, index) => page !== passages[index - 1]?.page);
  const ids = starts.map(({ id: passageId, page }) => element('passage', { id: passageId, page }, ''));
  const label = hasText
    ? section('document', ids, { id, name, pages, about: ABOUT })
    : element(kind, { id, name, about: ABOUT }, '');
  return {
    parts: [asText(label), { type: 'opaque', payload: { attachmentId: id } }],
    passageIds: passages.map((passage) => passage.id),
  };
}

/**
 * In the best form that the model takes and that fits: the file itself, or its text, or the start of that, or its name.
 * An image or a scan that is being asked about has no other form, so it is sent whatever the estimate of its tokens.
 */
function show(ctx: Context, file: Attachment, sight: Sight, room: Room, tokens: number, isAsked: boolean): Shown {
  const passages = passagesOf(ctx, BOOKKEEPING, file.id);
  const cost = costOfLooking(file, passages);
  const isAffordable = cost.tokens <= tokens || (isAsked && !file.hasText);
  if (canSee(sight, file) && isAffordable && cost.bytes <= room.bytes && cost.pictures <= room.pictures) {
    room.tokens -= cost.tokens;
    room.bytes -= cost.bytes;
    room.pictures -= cost.pictures;
    return forLooking(file, passages);
  }
  if (!file.hasText) {
    const why = canSee(sight, file) ? `there is no room for it here, so ${UNSEEN}` : UNSEEN;
    return { parts: [asText(element(file.kind, { name: file.name }, why))], passageIds: [] };
  }
  const { markup, shown } = documentMarkup(file, passages, 0, tokens);
  room.tokens -= tokensIn(shown);
  return { parts: [asText(markup)], passageIds: shown.map(({ id }) => id) };
}

export interface FilesInPrompt {
  /** What goes before each message's own words, by its id. */
  partsOf: (messageId: string) => Part[];
  passageIds: string[];
}

/** The newest message's files are served first. Those of one message share what is left, the smallest first. */
export function filesInPrompt(
  ctx: Context,
  threadId: string,
  { earlierIds, askedIds }: Record<'earlierIds' | 'askedIds', readonly string[]>,
  tokens: number,
): FilesInPrompt {
  const messageIds = [...earlierIds, ...askedIds];
  const byMessage = Map.groupBy(attachmentsOf(ctx, messageIds), ({ messageId }) => messageId);
  const sight = sightIn(ctx, threadId);
  const room: Room = { tokens, bytes: ATTACHMENT_LIMITS.bytes, pictures: MOST_PICTURES };
  const shown = new Map<string, Shown>();
  for (const messageId of messageIds.toReversed()) {
    const files = byMessage.get(messageId)?.toSorted((a, b) => a.size - b.size) ?? [];
    for (const [index, file] of files.entries())
      shown.set(
        file.id,
        show(ctx, file, sight, room, room.tokens / (files.length - index), askedIds.includes(messageId)),
      );
  }
  return {
    partsOf: (messageId) => byMessage.get(messageId)?.flatMap(({ id }) => shown.get(id)?.parts ?? []) ?? [],
    passageIds: [...shown.values()].flatMap(({ passageIds }) => passageIds),
  };
}

function withBytes(ctx: Context, threadId: string, part: Part): Part {
  const id = part.type === 'opaque' ? StandIn.safeParse(part.payload).data?.attachmentId : undefined;
  if (id === undefined) return part;
  const file = attachmentHolding(ctx, id);
  // The model may have been changed since the turn began.
  const base64 = file && canSee(sightIn(ctx, threadId), file) && attachmentBytes(ctx, id)?.toString('base64');
  if (!base64) return asText(element('unseen', {}, UNSEEN));
  if (file.kind === 'pdf') return { type: 'pdf', title: file.name, base64 };
  return { type: 'image', mediaType: file.mediaType === 'image/png' ? 'image/png' : 'image/jpeg', base64 };
}

/** A turn's messages as they are sent, with each file in the place of its stand-in. */
export function withFiles(ctx: Context, threadId: string, messages: readonly ModelMessage[]): ModelMessage[] {
  return messages.map((message) => ({
    ...message,
    content: message.content.map((part) => withBytes(ctx, threadId, part)),
  }));
}
