import { ReverieError } from '#shared/errors.ts';
import type { Block, BlockPreview } from '#shared/memory.ts';
import { isoDay } from '#shared/time.ts';
import { BIRTH_WEIGHT } from '#shared/weight.ts';
import { replaceCitations } from '#shared/citations.ts';
import { type Context, preview, randomHex } from '../kernel/index.ts';
import { safeToStore } from '../secrets/index.ts';
import { nextCount } from '../store/index.ts';

export type NewBlock = Pick<Block, 'level' | 'type' | 'text' | 'origin'> & Partial<Omit<Block, 'id' | 'seq'>>;

/** `clause` is what follows WHERE. */
export function selectBlocks(ctx: Context, clause: string, ...params: unknown[]): Block[] {
  return ctx.store.all<Block>(`SELECT * FROM memory_block WHERE ${clause}`, ...params);
}

export function findBlock(ctx: Context, id: string): Block | undefined {
  return selectBlocks(ctx, 'id = ?', id)[0];
}

export function getBlock(ctx: Context, id: string): Block {
  const block = findBlock(ctx, id);
  if (!block) throw new ReverieError('not-found', `There is no memory ${id}.`);
  return block;
}

/** In the order asked for, leaving out any that have been forgotten. */
export function findBlocks(ctx: Context, ids: readonly string[]): Block[] {
  return ids.flatMap((id) => findBlock(ctx, id) ?? []);
}

export function previewOf(block: Block): BlockPreview {
  const { id, level, tier, type, status, scope, threadId, role, speaker, createdAt } = block;
  const text = role === 'assistant' ? replaceCitations(block.text, () => '') : block.text;
  return { id, level, tier, type, status, scope, threadId, role, speaker, createdAt, preview: preview(text) };
}

function unusedId(ctx: Context, { tier, type, createdAt }: Pick<Block, 'tier' | 'type' | 'createdAt'>): string {
  for (;;) {
    const id =
      tier === 'ltm'
        ? `ltm_${type}_${String(nextCount(ctx.store, `ltm:${type}`)).padStart(3, '0')}`
        : `stm_${isoDay(createdAt).replace(/\D/g, '_')}_${randomHex(ctx.random, 8)}`;
    if (ctx.store.number('SELECT count(*) FROM memory_block WHERE id = ?', id) === 0) return id;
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
  return Object.assign(row, { seq: ctx.store.insert('memory_block', row) });
}

export function knownScopes(ctx: Context): string[] {
  return ctx.store.column<string>(
    'SELECT DISTINCT scope FROM memory_block WHERE scope IS NOT NULL UNION SELECT scope FROM thread WHERE scope IS NOT NULL ORDER BY 1',
  );
}
