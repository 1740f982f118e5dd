import type { IndexStatus } from '#shared/api/recall.ts';
import { toFailure } from '#shared/errors.ts';
import { SECOND } from '#shared/time.ts';
import {
  BOOKKEEPING,
  countBacklog,
  countIndexed,
  hasEmbeddable,
  hasIndexed,
  isStillWaiting,
  markRefused,
  startVectorsAfresh,
  type Unembedded,
  urgentBacklog,
  wholeBacklog,
  writeUnlessBusy,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import type { Embedder } from '../ports/embedder.ts';
import { searchableText } from '../text/index.ts';
import { needsCalibrating } from './calibration.ts';
import { saveVectors, storedModel } from './indexes/vectors.ts';
import { hasOpening, openingOf } from './opening.ts';

const BATCH = { blocks: 32, chars: 20_000 } as const;
/** How much a search may embed first, so that what was just remembered is found by meaning. */
const ON_THE_SPOT = { blocks: 16, batches: 16, ms: 3 * SECOND, lockWaitMs: 50 } as const;

/** Its vectors are null if the model refused its text. */
type Embedded = Unembedded & { vectors: Float32Array[] | null };

function waiting(ctx: Context, which: typeof wholeBacklog, limit: number): Unembedded[] {
  const blocks = which(ctx, BOOKKEEPING, limit);
  let chars = 0;
  return blocks.filter(({ text }, index) => (chars += text.length) <= BATCH.chars || index === 0);
}

/** Memories and notes first, and the newest first. */
export function nextBatch(ctx: Context): Unembedded[] {
  const urgent = waiting(ctx, urgentBacklog, BATCH.blocks);
  return urgent.length > 0 ? urgent : waiting(ctx, wholeBacklog, BATCH.blocks);
}

export function hasBacklog(ctx: Context, embedder: Embedder): boolean {
  return storedModel(ctx, embedder) ? hasEmbeddable(ctx) || needsCalibrating(ctx, embedder) : hasIndexed(ctx);
}

export function countUnembedded(ctx: Context, embedder: Embedder | null): number {
  return embedder !== null && !storedModel(ctx, embedder) ? countIndexed(ctx) : countBacklog(ctx);
}

export function indexStatus(ctx: Context): IndexStatus {
  const embedder = ctx.models.embedder();
  const unembedded = countUnembedded(ctx, embedder);
  const embedded = countIndexed(ctx) - unembedded;
  return { model: embedder?.name ?? null, embedded, unembedded };
}

export function adoptModel(ctx: Context, embedder: Embedder): void {
  if (!storedModel(ctx, embedder))
    ctx.store.transaction(() => storedModel(ctx, embedder) ?? startVectorsAfresh(ctx, embedder));
}

/** An opening is a chunk of its own, ahead of the others. */
function textsOf({ role, speaker, text }: Unembedded): string[] {
  const whole = searchableText(speaker, text);
  const opening = hasOpening(role) && openingOf(whole);
  return opening ? [opening, whole] : [whole];
}

/** Throws if the model is at fault. If one text is, the others are embedded without it. */
export async function embedBatch(
  ctx: Context,
  embedder: Embedder,
  batch: readonly Unembedded[],
  signal?: AbortSignal,
): Promise<Embedded[]> {
  try {
    const texts = batch.map(textsOf);
    const vectors = await embedder.embedDocuments(texts.flat(), signal);
    return batch.map((block, index) => ({ ...block, vectors: vectors.splice(0, texts[index]?.length).flat() }));
  } catch (error) {
    signal?.throwIfAborted();
    await embedder.embedDocuments(['Does the model work?'], signal);
    const [only, ...others] = batch;
    if (only && others.length === 0) {
      ctx.log('embedding-refused', { seq: only.seq, code: toFailure(error).code });
      return [{ ...only, vectors: null }];
    }
    const embedded = [];
    for (const block of batch) embedded.push(...(await embedBatch(ctx, embedder, [block], signal)));
    return embedded;
  }
}

/** Inside a transaction. Whatever was edited, forgotten or embedded elsewhere in the meantime is passed over. */
export function saveBatch(ctx: Context, embedder: Embedder, batch: readonly Embedded[]): void {
  if (!storedModel(ctx, embedder)) return;
  for (const { seq, speaker, text, vectors } of batch) {
    if (!isStillWaiting(ctx, BOOKKEEPING, seq, speaker, text)) continue;
    if (vectors) saveVectors(ctx, seq, vectors);
    else markRefused(ctx, seq);
  }
}

export async function embedUrgent(ctx: Context, embedder: Embedder, signal?: AbortSignal): Promise<void> {
  const { clock } = ctx;
  if (!storedModel(ctx, embedder) && !writeUnlessBusy(ctx, ON_THE_SPOT.lockWaitMs, () => adoptModel(ctx, embedder)))
    return;
  const deadline = clock.now() + ON_THE_SPOT.ms;
  for (let round = 0; round < ON_THE_SPOT.batches && clock.now() < deadline; round++) {
    const batch = waiting(ctx, urgentBacklog, ON_THE_SPOT.blocks);
    if (batch.length === 0) return;
    const embedded = await embedBatch(ctx, embedder, batch, signal);
    if (!writeUnlessBusy(ctx, ON_THE_SPOT.lockWaitMs, () => saveBatch(ctx, embedder, embedded))) return;
  }
}
