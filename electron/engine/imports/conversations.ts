import type { Instant } from '#shared/time.ts';
import { mendTree } from '../consolidation/index.ts';
import {
  BOOKKEEPING,
  endOf,
  extendThread,
  extractAgainFrom,
  hasMessageFrom,
  IDENTITY,
  insertMessages,
  type KnownTerms,
  lastSaidBy,
  makeRoom,
  type MessageRow,
  positionOf,
  progressOf,
  recordConversation,
  recordKey,
  renewCardAfter,
  takenIds,
  threadOfConversation,
  threadOfMessage,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { drawShortTermId } from '../memory/index.ts';
import { createThread } from '../threads/index.ts';
import { takeBack, updateKnown } from './changes.ts';
import { type Destination, noteProject, projectScope } from './destination.ts';
import { knownOf } from './ledger.ts';
import type { Stretch } from './reading/batches.ts';
import { STRETCH_MESSAGES } from './reading/chat.ts';
import type { FoundConversation } from './reading/found.ts';
import { prepared, type PreparedMessage } from './reading/prepared.ts';
import type { Moment } from './reading/time.ts';
import type { Item } from './scan.ts';
import { countMessage } from './tally.ts';

/** What one reading of the files has to remember from batch to batch. */
export interface Trail {
  /** The file that is being read. */
  path: string;
  /** The seq of the latest message so far in each of that file's conversations. */
  latest: Map<string, number>;
  /** The conversations in which something has been taken back. */
  switched: Set<string>;
  /** The threads of each file's conversations, by its path. */
  threadIds: Map<string, Set<string>>;
}

/** New messages that follow one another in the file, between the seqs of two that are stored. */
interface Gap {
  after: number | undefined;
  before: number | undefined;
  /** It ends a full stretch, so what follows it in the file may be anything that follows in the store. */
  mayGoOn?: boolean;
  messages: { message: PreparedMessage; said: Moment | null | undefined; at: Instant }[];
}

export function emptyTrail(): Trail {
  return { path: '', latest: new Map(), switched: new Set(), threadIds: new Map() };
}

/** The thread that an earlier import made for this conversation. */
export function knownThread(
  ctx: Context,
  { key, keyedByOpening, messages: [first] }: FoundConversation,
): string | undefined {
  return (
    threadOfConversation(ctx, key) ??
    (keyedByOpening && first ? threadOfMessage(ctx, BOOKKEEPING, first.key) : null) ??
    undefined
  );
}

/** Stores what the items say of conversations, inside `indexInBulk`, and gives the seqs of the new messages. */
export function storeConversations(
  ctx: Context,
  items: readonly Item[],
  into: Destination,
  trail: Trail,
  terms: KnownTerms,
): number[] {
  return items.flatMap((item) => {
    if (item.kind === 'taken-back' && takeBack(ctx, item, into)) trail.switched.add(item.from);
    return item.kind === 'conversation' ? storeStretch(ctx, item, into, trail, terms) : [];
  });
}

/** A conversation with no new message gets no thread. */
function storeStretch(ctx: Context, stretch: Stretch, into: Destination, trail: Trail, terms: KnownTerms): number[] {
  if (trail.path !== stretch.path) Object.assign(trail, { path: stretch.path, latest: new Map() });
  const known = knownOf(ctx, stretch.messages);
  let threadId = knownThread(ctx, stretch);
  updateKnown(ctx, stretch, { known, threadId, hasSwitched: trail.switched.has(stretch.key) }, into);
  into.tally.seen += stretch.messages.length;

  let open: Gap = { after: trail.latest.get(stretch.key), before: undefined, messages: [] };
  const gaps = [open];
  const met = new Set<string>();
  let said = stretch.messages.find((message) => message.said)?.said;
  for (const message of stretch.messages) {
    said = message.said ?? said;
    const stored = known.get(message.key);
    if (stored?.threadId && stored.threadId === threadId) {
      open.before = stored.seq;
      gaps.push((open = { after: stored.seq, before: undefined, messages: [] }));
    } else if (!stored && !met.has(message.key)) {
      met.add(message.key);
      open.messages.push({ message: prepared(message), said, at: said?.at ?? ctx.clock.now() });
    }
  }
  open.mayGoOn = stretch.messages.length === STRETCH_MESSAGES;

  const added: number[] = [];
  for (const gap of gaps) {
    const [first] = gap.messages;
    if (!first) continue;
    if (threadId === undefined) {
      threadId = startThread(ctx, stretch, first, into);
      added.push(...fill(ctx, gap, { threadId, position: 0 }, into, terms));
    } else added.push(...weaveIn(ctx, threadId, gap, into, terms));
  }
  const latest = open.messages.length > 0 ? added.at(-1) : open.after;
  if (latest !== undefined) trail.latest.set(stretch.key, latest);
  if (threadId === undefined) return added;
  recordConversation(ctx, stretch.key, threadId);
  noteProject(ctx, stretch.project, threadId);
  trail.threadIds.set(stretch.path, (trail.threadIds.get(stretch.path) ?? new Set<string>()).add(threadId));
  return added;
}

function startThread(ctx: Context, stretch: Stretch, first: Gap['messages'][number], into: Destination): string {
  // A known opening with no thread was forgotten, title and all, unless this is a resumed coding session.
  const hasLostOpening = first.message.key !== stretch.messages[0]?.key && !stretch.project;
  into.tally.conversations++;
  return createThread(ctx, {
    kind: 'conversation',
    origin: into.id === null ? 'hook' : 'import',
    importId: into.id,
    title: hasLostOpening ? 'Imported conversation' : stretch.title,
    scope: projectScope(ctx, into.scope, stretch),
    createdAt: first.at,
  }).id;
}

/** Between its neighbours in the file. Among what the store has there and the file lacks, it goes by its time. */
function positionFor(ctx: Context, threadId: string, gap: Gap, at: Instant): number {
  const [after, before] = [gap.after, gap.before].map((seq) => (seq ? positionOf(ctx, BOOKKEEPING, seq) : null));
  if (gap.mayGoOn && typeof after === 'number') return after + 1;
  const bounds = { threadId, after: after ?? -1, before: before ?? Number.MAX_SAFE_INTEGER, at };
  return (lastSaidBy(ctx, BOOKKEEPING, bounds) ?? bounds.after) + 1;
}

/** Halves the gap until no stored message belongs in the middle of it. */
function weaveIn(ctx: Context, threadId: string, gap: Gap, into: Destination, terms: KnownTerms): number[] {
  const { messages } = gap;
  const [position = 0, last] = [messages[0], messages.at(-1)].map(
    (end) => end && positionFor(ctx, threadId, gap, end.at),
  );
  if (position === last) return fill(ctx, gap, { threadId, position }, into, terms);
  const middle = messages.length >> 1;
  const earlier = weaveIn(ctx, threadId, { ...gap, messages: messages.slice(0, middle) }, into, terms);
  const rest = { ...gap, after: earlier.at(-1), messages: messages.slice(middle) };
  return [...earlier, ...weaveIn(ctx, threadId, rest, into, terms)];
}

function withUnusedIds(ctx: Context, { messages }: Gap): MessageRow[] {
  for (;;) {
    const rows = messages.map(({ message: { role, speaker, externalId, text }, said, at }): MessageRow => {
      return [drawShortTermId(ctx, at), role, speaker, externalId, at, said?.utcOffsetMinutes ?? null, text];
    });
    const ids = rows.map(([id]) => id);
    if (new Set(ids).size === ids.length && takenIds(ctx, BOOKKEEPING, ids).length === 0) return rows;
  }
}

function fill(
  ctx: Context,
  gap: Gap,
  place: { threadId: string; position: number },
  { id: importId, tally }: Destination,
  terms: KnownTerms,
): number[] {
  const { threadId } = place;
  const [count, times] = [gap.messages.length, gap.messages.map(({ at }) => at)];
  const isInside = hasMessageFrom(ctx, BOOKKEEPING, place);
  const position = isInside ? place.position : endOf(ctx, threadId);
  if (isInside) makeRoom(ctx, { ...place, count });
  extendThread(ctx, { threadId, count, firstAt: Math.min(...times), lastAt: Math.max(...times) });
  const origin = importId === null ? 'hook' : 'import';
  const storedAt = ctx.clock.now();
  const first = insertMessages(ctx, { threadId, position, importId, origin, storedAt }, withUnusedIds(ctx, gap));

  const seqs = gap.messages.map(({ message }, index) => {
    const seq = first + index;
    recordKey(ctx, message.key, seq);
    if (message.identity !== undefined) recordKey(ctx, IDENTITY + message.identity, seq);
    terms.set(seq, message.terms);
    countMessage(tally, message);
    if (message.wasMasked) tally.secretsMasked++;
    return seq;
  });
  if (isInside) {
    renewCardAfter(ctx, { threadId, position: position + count - 1 });
    extractAgainFrom(ctx, place);
    if (position < progressOf(ctx, threadId).treeEnd) mendTree(ctx, threadId);
  }
  return seqs;
}
