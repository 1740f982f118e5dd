import type { Context } from '../kernel/index.ts';
import { findBlock, selectBlocks } from '../memory/index.ts';
import { admitsBlock, cardTest, type Filter } from './filter.ts';
import { catalogueOf } from './indexes/catalogue.ts';
import type { SignScan } from './indexes/signs.ts';
import { cosines, meanDirection, storedModel, vectorOf } from './indexes/vectors.ts';
import { openWordIndex, termsOfBlocks } from './indexes/words.ts';
import { type Meaning, tryMeaning } from './meaning.ts';
import { Best } from './ranking/best.ts';
import { searchableText } from './text/searchable.ts';
import { isContentTerm, termOverlap, termsOf } from './text/terms.ts';

export interface SimilarFilter extends Filter {
  /** How many to give at most; 10 if not given. */
  k?: number;
}

export interface Similar {
  id: string;
  /** A cosine: of vectors, or of words where either block has no vector. */
  similarity: number;
}

type Admits = (seq: number) => boolean;

const SPARE_CANDIDATES = 100;
const MAX_TERMS = { counted: 200, read: 16 } as const;

function nearestBySigns({ owners, distances }: SignScan, admits: Admits, k: number): number[] {
  const best = new Best(k);
  for (let row = 0; row < distances.length; row++) {
    const closeness = -(distances[row] ?? 0);
    if (closeness >= best.bar && admits(owners[row] ?? 0)) best.offer(owners[row] ?? 0, closeness);
  }
  return best.seqs();
}

function nearestByWords({ store }: Context, terms: readonly string[], admits: Admits, k: number): number[] {
  const index = openWordIndex(store);
  const rarest = [...new Set(terms.filter(isContentTerm))]
    .slice(0, MAX_TERMS.counted)
    .map((term) => ({ term, count: index.count(term) }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => a.count - b.count)
    .slice(0, MAX_TERMS.read);
  const shared = new Map<number, number>();
  for (const { term } of rarest)
    for (const seq of index.blocksWith(term)) if (admits(seq)) shared.set(seq, (shared.get(seq) ?? 0) + 1);
  const best = new Best(k);
  for (const [seq, count] of shared) best.offer(seq, count);
  return best.seqs();
}

function nearest(ctx: Context, text: string, meaning: Meaning | null, filter: SimilarFilter, self?: number): Similar[] {
  const { k = 10 } = filter;
  const passes = cardTest(filter, catalogueOf(ctx));
  const admits: Admits = (seq) => seq !== self && passes(seq);
  const model = meaning && storedModel(ctx.store, meaning.embedder);
  const terms = termsOf(text);
  const wanted = 2 * k + SPARE_CANDIDATES;
  const bySigns = model ? nearestBySigns(meaning.scanSigns(model, meaning.vector), admits, wanted) : [];
  const seqs = [...new Set([...bySigns, ...nearestByWords(ctx, terms, admits, wanted)])];
  const byMeaning = model ? cosines(ctx.store, model, meaning.vector, seqs) : [];
  const overlap = (seq: number): number =>
    termOverlap(terms, termsOfBlocks(ctx.store, [seq]).join('').trim().split(' '));
  return seqs
    .map((seq, index) => ({ seq, similarity: byMeaning[index] ?? overlap(seq) }))
    .sort((a, b) => b.similarity - a.similarity || b.seq - a.seq)
    .values()
    .flatMap(({ seq, similarity }) =>
      selectBlocks(ctx, 'seq = ?', seq).flatMap((block) =>
        admitsBlock(filter, block) ? [{ id: block.id, similarity }] : [],
      ),
    )
    .take(k)
    .toArray();
}

/** A text, a block, or a text with the document vector that the present model has already given it. */
export type Subject = string | { id: string } | { text: string; vector: Float32Array | null };

function resolve(ctx: Context, subject: Subject): { text: string; vector: Float32Array | null; seq?: number } {
  if (typeof subject === 'string') return { text: subject, vector: null };
  if ('text' in subject) return subject;
  const block = findBlock(ctx, subject.id);
  const text = block ? searchableText(block.speaker, block.text) : '';
  return { text, vector: vectorOf(ctx, subject.id), seq: block?.seq };
}

/** The blocks most like a subject, most alike first. Unlike recall, it weighs nothing but likeness. */
export async function similarTo(ctx: Context, subject: Subject, filter: SimilarFilter = {}): Promise<Similar[]> {
  const { text, vector, seq } = resolve(ctx, subject);
  if (text.trim() === '') return [];
  const meaning = await tryMeaning(
    ctx,
    async (embedder) => vector ?? meanDirection((await embedder.embedDocuments([text])).flat()),
  );
  return ctx.store.db.transaction(() => nearest(ctx, text, meaning, filter, seq))();
}
