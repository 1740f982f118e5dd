import {
  CARD_FIELDS,
  cardsBetween,
  cardsOf,
  endOfSeqs,
  FIELD,
  goneSince,
  KINDS,
  latestRevision,
  storeGeneration,
} from '../../data/index.ts';
import { type Context, perEngine } from '../../kernel/index.ts';

const CARDS_PER_READ = 50_000;
const CHEAP_TO_READ = 10_000;
const GROWTH = 1.25;

export function grown(array: Int32Array, length: number): Int32Array {
  if (length <= array.length) return array;
  const larger = new Int32Array(Math.ceil(length * GROWTH));
  larger.set(array);
  return larger;
}

/** Every block's card, in memory: an array for each field, indexed by seq. Seq 0 stands for no block. */
class Cards {
  /** A byte each, since a search reads the kinds of thousands of blocks. */
  kind = new Uint8Array(1);
  scope: Int32Array = new Int32Array(1);
  speaker: Int32Array = new Int32Array(1);
  minute: Int32Array = new Int32Array(1);
  bytes: Int32Array = new Int32Array(1);
  /** The turns on either side of a message. */
  previous: Int32Array = new Int32Array(1);
  next: Int32Array = new Int32Array(1);
  readonly speakers = new Set<number>();
  /** How many are in long-term memory. */
  memories = 0;
  end = 1;
  revision = 0;

  catchUp(ctx: Context, latest: number): void {
    if (latest === this.revision) return;
    if (this.revision > 0) for (const seq of goneSince(ctx, this.revision)) this.#setKind(seq, 0);
    this.reserve(ctx);
    for (let from = this.revision; from < latest; from += CARDS_PER_READ)
      this.add(cardsBetween(ctx, from, from + CARDS_PER_READ));
    this.revision = latest;
  }

  #setKind(seq: number, kind: number): void {
    this.memories += Number(KINDS[kind]?.tier === 'ltm') - Number(KINDS[this.kind[seq] ?? 0]?.tier === 'ltm');
    this.kind[seq] = kind;
  }

  reserve(ctx: Context): void {
    this.end = Math.max(this.end, endOfSeqs(ctx));
    for (const field of ['scope', 'speaker', 'minute', 'bytes', 'previous', 'next'] as const)
      this[field] = grown(this[field], this.end);
    if (this.kind.length === this.scope.length) return;
    const kind = new Uint8Array(this.scope.length);
    kind.set(this.kind);
    this.kind = kind;
  }

  add(packed: Buffer | null | undefined): void {
    const cards = new Int32Array(new Uint8Array(packed ?? []).buffer);
    for (let at = 0; at < cards.length; at += CARD_FIELDS) {
      const seq = cards[at + FIELD.seq] ?? 0;
      const previous = cards[at + FIELD.previous] ?? 0;
      const speaker = cards[at + FIELD.speaker] ?? 0;

      this.#setKind(seq, cards[at + FIELD.kind] ?? 0);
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
export function partOfCatalogue(ctx: Context, seqs: readonly number[]): Catalogue {
  const cards = new Cards();
  cards.reserve(ctx);
  cards.add(cardsOf(ctx, seqs));
  return cards;
}

const cached = perEngine(() => ({ generation: -1, catalogue: new Cards() }));

export function catalogueIsDear(ctx: Context): boolean {
  return cached(ctx).catalogue.revision === 0 && endOfSeqs(ctx) > CHEAP_TO_READ;
}

/** Up to date with every process's writes. Call it inside a read transaction. */
export function catalogueOf(ctx: Context): Catalogue {
  const cache = cached(ctx);
  const generation = storeGeneration(ctx);
  const latest = latestRevision(ctx);
  if (generation !== cache.generation || latest < cache.catalogue.revision)
    Object.assign(cache, { generation, catalogue: new Cards() });
  cache.catalogue.catchUp(ctx, latest);
  return cache.catalogue;
}
