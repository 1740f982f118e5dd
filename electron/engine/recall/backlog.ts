import Sqlite from 'better-sqlite3';
import type { IndexStatus } from '#shared/api/recall.ts';
import { toFailure } from '#shared/errors.ts';
import { SECOND } from '#shared/time.ts';
import type { Context } from '../kernel/index.ts';
import type { Embedder } from '../ports/embedder.ts';
import type { Store } from '../store/index.ts';
import { saveVectors, startVectorsAfresh, storedModel } from './indexes/vectors.ts';
import { searchableText } from './text/searchable.ts';

const BATCH = { blocks: 32, chars: 20_000 } as const;
/** How much a search may embed first, so that what was just remembered is found by meaning. */
const ON_THE_SPOT = { blocks: 16, batches: 16, ms: 3 * SECOND, lockWaitMs: 50 } as const;

interface Waiting {
  seq: number;
  speaker: string | null;
  text: string;
}

/** Its vectors are null if the model refused its text. */
type Embedded = Waiting & { vectors: Float32Array[] | null };

function waiting(store: Store, which: 'urgent' | 'TRUE', limit: number): Waiting[] {
  const blocks = store.all<Waiting>(
    `SELECT seq, speaker, text FROM embedding_backlog CROSS JOIN memory_block USING (seq)
     WHERE ${which} AND NOT refused ORDER BY embedding_backlog.seq DESC LIMIT ?`,
    limit,
  );
  let chars = 0;
  return blocks.filter(({ text }, index) => (chars += text.length) <= BATCH.chars || index === 0);
}

/** Memories and notes first, and the newest first. */
export function nextBatch(store: Store): Waiting[] {
  const urgent = waiting(store, 'urgent', BATCH.blocks);
  return urgent.length > 0 ? urgent : waiting(store, 'TRUE', BATCH.blocks);
}

export function hasBacklog(store: Store, embedder: Embedder): boolean {
  const table = storedModel(store, embedder) ? 'embedding_backlog WHERE NOT refused' : 'block_terms';
  return store.number(`SELECT EXISTS (SELECT 1 FROM ${table})`) === 1;
}

export function countUnembedded(store: Store, embedder: Embedder | null): number {
  const anotherModel = embedder !== null && !storedModel(store, embedder);
  return store.number(`SELECT count(*) FROM ${anotherModel ? 'block_terms' : 'embedding_backlog'}`);
}

export function indexStatus({ store, models }: Context): IndexStatus {
  const embedder = models.embedder();
  const unembedded = countUnembedded(store, embedder);
  const embedded = store.number('SELECT count(*) FROM block_terms') - unembedded;
  return { model: embedder?.name ?? null, embedded, unembedded };
}

export function adoptModel(store: Store, embedder: Embedder): void {
  if (!storedModel(store, embedder))
    store.transaction(() => storedModel(store, embedder) ?? startVectorsAfresh(store, embedder));
}

/** Throws if the model is at fault. If one text is, the others are embedded without it. */
export async function embedBatch(
  ctx: Context,
  embedder: Embedder,
  batch: readonly Waiting[],
  signal?: AbortSignal,
): Promise<Embedded[]> {
  try {
    const texts = batch.map(({ speaker, text }) => searchableText(speaker, text));
    const vectors = await embedder.embedDocuments(texts, signal);
    return batch.map((block, index) => ({ ...block, vectors: vectors[index] ?? [] }));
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
export function saveBatch(store: Store, embedder: Embedder, batch: readonly Embedded[]): void {
  if (!storedModel(store, embedder)) return;
  for (const { seq, speaker, text, vectors } of batch) {
    const unchanged = store.number(
      'SELECT count(*) FROM embedding_backlog JOIN memory_block USING (seq) WHERE seq = ? AND speaker IS ? AND text = ?',
      seq,
      speaker,
      text,
    );
    if (unchanged === 0) continue;
    if (vectors) saveVectors(store, seq, vectors);
    else store.run('UPDATE embedding_backlog SET refused = 1 WHERE seq = ?', seq);
  }
}

/** False if another process is writing: a search does not wait for that. */
function writeUnlessBusy(store: Store, write: () => void): boolean {
  const usualWaitMs = Number(store.db.pragma('busy_timeout', { simple: true }));
  store.db.pragma(`busy_timeout = ${ON_THE_SPOT.lockWaitMs}`);
  try {
    store.transaction(write);
    return true;
  } catch (error) {
    if (error instanceof Sqlite.SqliteError && /^SQLITE_(BUSY|READONLY|FULL)/.test(error.code)) return false;
    throw error;
  } finally {
    store.db.pragma(`busy_timeout = ${usualWaitMs}`);
  }
}

export async function embedUrgent(ctx: Context, embedder: Embedder, signal?: AbortSignal): Promise<void> {
  const { store, clock } = ctx;
  if (!storedModel(store, embedder) && !writeUnlessBusy(store, () => adoptModel(store, embedder))) return;
  const deadline = clock.now() + ON_THE_SPOT.ms;
  for (let round = 0; round < ON_THE_SPOT.batches && clock.now() < deadline; round++) {
    const batch = waiting(store, 'urgent', ON_THE_SPOT.blocks);
    if (batch.length === 0) return;
    const embedded = await embedBatch(ctx, embedder, batch, signal);
    if (!writeUnlessBusy(store, () => saveBatch(store, embedder, embedded))) return;
  }
}
