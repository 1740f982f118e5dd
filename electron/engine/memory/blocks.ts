import { replaceCitations } from '#shared/citations.ts';
import { ReverieError } from '#shared/errors.ts';
import type { Block, BlockPreview, Edge, NoteType, Role, Source } from '#shared/memory.ts';
import { isoDay, localUtcOffset } from '#shared/time.ts';
import { BIRTH_WEIGHT } from '#shared/weight.ts';
import {
  addSources,
  BOOKKEEPING,
  hasBlock,
  insertBlockRow,
  insertEdgeRow,
  nextCount,
  noteRetry,
  sameOpenNote,
  takePlace,
} from '../data/index.ts';
import { type Context, preview, randomHex } from '../kernel/index.ts';
import { safeToStore } from '../secrets/index.ts';

export type NewBlock = Pick<Block, 'level' | 'type' | 'text' | 'origin'> & Partial<Omit<Block, 'id' | 'seq'>>;

/** An answer's text without its citations. */
export function wordsOf(block: Block): string {
  return block.role === 'assistant' ? replaceCitations(block.text, () => '') : block.text;
}

export function previewOf(block: Block): BlockPreview {
  const { id, level, tier, type, status, scope, threadId, role, speaker, createdAt } = block;

  return { id, level, tier, type, status, scope, threadId, role, speaker, createdAt, preview: preview(wordsOf(block)) };
}

/** One that may be taken already. */
export function drawShortTermId(ctx: Context, createdAt: number): string {
  return `stm_${isoDay(createdAt).replace(/\D/g, '_')}_${randomHex(ctx.random, 8)}`;
}

function unusedId(ctx: Context, { tier, type, createdAt }: Pick<Block, 'tier' | 'type' | 'createdAt'>): string {
  for (;;) {
    const id =
      tier === 'ltm'
        ? `ltm_${type}_${String(nextCount(ctx, `ltm:${type}`)).padStart(3, '0')}`
        : drawShortTermId(ctx, createdAt);
    if (!hasBlock(ctx, BOOKKEEPING, id)) return id;
  }
}

/** The one way into `memory_block`. */
export function insertBlock(ctx: Context, fields: NewBlock): Block {
  const now = ctx.clock.now();
  const { level, type, origin, tier = 'stm', createdAt = now } = fields;
  const row: Omit<Block, 'seq'> = {
    id: unusedId(ctx, { tier, type, createdAt }),
    level,
    tier,
    type,
    origin,
    createdAt,
    status: fields.status ?? 'active',
    text: safeToStore(fields.text),
    summary: fields.summary ? safeToStore(fields.summary) : null,
    scope: fields.scope ?? null,
    madeBy: fields.madeBy ?? null,
    confidence: fields.confidence ?? null,
    threadId: fields.threadId ?? null,
    position: fields.position ?? null,
    lastPosition: fields.lastPosition ?? null,
    height: fields.height ?? null,
    role: fields.role ?? null,
    speaker: fields.speaker ?? null,
    externalId: fields.externalId ?? null,
    importId: fields.importId ?? null,
    utcOffset: fields.utcOffset ?? null,
    storedAt: now,
    validFrom: fields.validFrom ?? null,
    validUntil: fields.validUntil ?? null,
    believedFrom: tier === 'ltm' ? now : null,
    believedUntil: null,
    resolvedAt: null,
    baseWeight: BIRTH_WEIGHT,
    reinforcedAt: tier === 'ltm' ? now : createdAt,
    citations: 0,
    version: 1,
    verdictId: fields.verdictId ?? null,
  };
  return Object.assign(row, { seq: insertBlockRow(ctx, row) });
}

export type NewMessage = Pick<Block, 'text' | 'origin'> & {
  threadId: string;
  role: Role;
  unlisted?: boolean;
} & Partial<Pick<Block, 'speaker' | 'externalId' | 'importId' | 'createdAt' | 'utcOffset' | 'madeBy'>>;

/** It takes its thread's scope, and is unlisted if the thread is incognito. */
export function appendMessage(ctx: Context, message: NewMessage): Block {
  return ctx.store.atomically(() => {
    const createdAt = message.createdAt ?? ctx.clock.now();
    const place = takePlace(ctx, createdAt, message.threadId);
    if (!place) throw new ReverieError('not-found', 'That conversation is not there. It may have been forgotten.');
    const { position, scope, incognito } = place;
    return insertBlock(ctx, {
      // Field by field: spreading it was a twentieth of an import's time.
      text: message.text,
      origin: message.origin,
      threadId: message.threadId,
      role: message.role,
      speaker: message.speaker,
      externalId: message.externalId,
      importId: message.importId,
      madeBy: message.madeBy,
      level: 'message',
      type: 'message',
      status: message.unlisted || incognito ? 'unlisted' : 'active',
      position,
      scope,
      createdAt,
      utcOffset: message.createdAt === undefined ? localUtcOffset(createdAt) : message.utcOffset,
    });
  });
}

export interface NewNote extends Pick<Block, 'text' | 'origin'>, Partial<Pick<Block, 'scope' | 'madeBy'>> {
  type: NoteType;
  sources?: Source[];
  /** For a retry: what was being tried, such as a tool in a thread. `settleRetries` takes the same string. */
  subject?: string;
}

/** Short-term and unreviewed. Noting the same thing again adds to the note that is there. */
export function takeNote(ctx: Context, { sources = [], subject, ...note }: NewNote, audience = BOOKKEEPING): Block {
  return ctx.store.transaction(() => {
    const same = sameOpenNote(ctx, audience, note.type, note.scope ?? null, safeToStore(note.text));
    const block = same ?? insertBlock(ctx, { ...note, level: 'knowledge' });
    addSources(ctx, block.id, sources);
    if (subject !== undefined) noteRetry(ctx, block.id, subject);
    return block;
  });
}

export type NewEdge = Pick<Edge, 'fromId' | 'toId' | 'type' | 'state' | 'reason'> &
  Partial<Pick<Edge, 'proposalId' | 'verdictId'>>;

export function insertEdge(ctx: Context, edge: NewEdge): void {
  insertEdgeRow(ctx, {
    proposalId: null,
    verdictId: null,
    ...edge,
    reason: edge.reason && safeToStore(edge.reason),
    createdAt: ctx.clock.now(),
  });
}
