import { type Context, perEngine } from '../../kernel/index.ts';
import type { Store } from '../../store/index.ts';
import { CARD_FIELDS, FIELD } from './card.ts';

const CARDS_PER_READ = 50_000;
const CHEAP_TO_READ = 10_000;
const GROWTH = 1.25;

export function grown(array: Int32Array, length: number): Int32Array {
  if (length <= array.length) return array;
  const larger = new Int32Array(Math.ceil(length * GROWTH));
  larger.set(array);
  return larger;
}

/** Restoring a backup changes it, as any change of schema does: what was read before no longer holds. */
export function storeEpoch(store: Store): number {
  return store.number('SELECT schema_version FROM pragma_schema_version');
}

/** One more than the highest seq. */
export function endOfSeqs(store: Store): number {
  return store.number('SELECT max(seq) FROM block_card') + 1;
}

/** Every block's card, in memory: an array for each field, indexed by seq. Seq 0 stands for no block. */
class Cards {
  kind: Int32Array = new Int32Array(1);
  scope: Int32Array = new Int32Array(1);
  speaker: Int32Array = new Int32Array(1);
  minute: Int32Array = new Int32Array(1);
  bytes: Int32Array = new Int32Array(1);
  /** The turns on either side of a message. */
  previous: Int32Array = new Int32Array(1);
  next: Int32Array = new Int32Array(1);
  readonly speakers = new Set<number>();
  end = 1;
  revision = 0;

  catchUp(store: Store, latest: number): void {
    if (latest === this.revision) return;
    if (this.revision > 0) {
      const gone = store.column<number>(
        'SELECT seq FROM block_card WHERE revision > ? AND card IS NULL',
        this.revision,
      );
      for (const seq of gone) this.kind[seq] = 0;
    }
    this.reserve(store);
    for (let from = this.revision; from < latest; from += CARDS_PER_READ) {
      // One blob for many rows: crossing from SQLite costs more than reading does.
      const [packed] = store.column<Buffer | null>(
        `SELECT CAST(group_concat(card, '') AS BLOB) FROM block_card WHERE revision > ? AND revision <= ?`,
        from,
        from + CARDS_PER_READ,
      );
      this.add(packed);
    }
    this.revision = latest;
  }

  reserve(store: Store): void {
    this.end = Math.max(this.end, endOfSeqs(store));
    for (const field of ['kind', 'scope', 'speaker', 'minute', 'bytes', 'previous', 'next'] as const)
      this[field] = grown(this[field], this.end);
  }

  add(packed: Buffer | null | undefined): void {
    const cards = new Int32Array(new Uint8Array(packed ?? []).buffer);
    for (let at = 0; at < cards.length; at += CARD_FIELDS) {
      const seq = cards[at + FIELD.seq] ?? 0;
      const previous = cards[at + FIELD.previous] ?? 0;
      const speaker = cards[at + FIELD.speaker] ?? 0;

      this.kind[seq] = cards[at + FIELD.kind] ?? 0;
      this.scope[seq] = cards[at + FIELD.scope] ?? 0;
      this.minute[seq] = cards[at + FIELD.minute] ?? 0;
      this.bytes[seq] = cards[at + FIELD.bytes] ?? 0;
      this.speaker[seq] = speaker;
      this.previous[seq] = previous;
      if (previous !== 0) this.next[previous] = seq;
      if (speaker !== 0) this.speakers.add(speaker);
    }
  }
}

export type Catalogue = Omit<Cards, 'catchUp' | 'reserve' | 'add' | 'revision'>;

/** Every other block is as good as gone. */
export function partOfCatalogue(store: Store, seqs: readonly number[]): Catalogue {
  const cards = new Cards();
  cards.reserve(store);
  const [packed] = store.column<Buffer | null>(
    `SELECT CAST(group_concat(card, '') AS BLOB) FROM json_each(?) CROSS JOIN block_card ON seq = value`,
    JSON.stringify(seqs),
  );
  cards.add(packed);
  return cards;
}

const cached = perEngine(() => ({ epoch: -1, catalogue: new Cards() }));

export function catalogueIsDear(ctx: Context): boolean {
  return cached(ctx).catalogue.revision === 0 && endOfSeqs(ctx.store) > CHEAP_TO_READ;
}

/** Up to date with every process's writes. Call it inside a read transaction. */
export function catalogueOf(ctx: Context): Catalogue {
  const cache = cached(ctx);
  const epoch = storeEpoch(ctx.store);
  const latest = ctx.store.number('SELECT max(revision) FROM block_card');
  if (epoch !== cache.epoch || latest < cache.catalogue.revision)
    Object.assign(cache, { epoch, catalogue: new Cards() });
  cache.catalogue.catchUp(ctx.store, latest);
  return cache.catalogue;
}
