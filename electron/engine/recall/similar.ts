import { blockAt, findBlock, termsOfBlocks, vectorModel } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { isContentTerm, searchableText, termOverlap, termsOf } from '../text/index.ts';
import { likenessOf, storedCalibration } from './calibration.ts';
import { admitsBlock, cardTest, type Filter } from './filter.ts';
import { catalogueOf } from './indexes/catalogue.ts';
import { type SignScan, signScanner } from './indexes/signs.ts';
import { cosines, meanDirection, storedModel, vectorOf } from './indexes/vectors.ts';
import { openWordIndex } from './indexes/words.ts';
import { type Meaning, tryMeaning } from './meaning.ts';
import { Best } from './ranking/best.ts';

export interface SimilarFilter extends Filter {
  /** How many to give at most; 10 if not given. */
  k?: number;
}

export interface Similar {
  id: string;
  /** A cosine: of vectors, on the standard scale of `likenessOf`, or of words where either block has no vector. */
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

function nearestByWords(ctx: Context, terms: readonly string[], admits: Admits, k: number): number[] {
  const index = openWordIndex(ctx);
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
  const model = meaning && storedModel(ctx, meaning.embedder);
  const terms = termsOf(text);
  const wanted = 2 * k + SPARE_CANDIDATES;
  const bySigns = model ? nearestBySigns(meaning.scanSigns(model, meaning.vector), admits, wanted) : [];
  const seqs = [...new Set([...bySigns, ...nearestByWords(ctx, terms, admits, wanted)])];
  const measured = model && cosines(ctx, model, meaning.vector, seqs);
  const byMeaning = seqs.map((seq) => {
    const cosine = measured?.get(seq)?.nearest;
    return meaning && cosine && likenessOf(meaning.calibration, cosine);
  });
  const overlap = (seq: number): number => termOverlap(terms, termsOfBlocks(ctx, [seq]).join('').trim().split(' '));
  return seqs
    .map((seq, index) => ({ seq, similarity: byMeaning[index] ?? overlap(seq) }))
    .sort((a, b) => b.similarity - a.similarity || b.seq - a.seq)
    .values()
    .flatMap(({ seq, similarity }) => {
      const block = blockAt(ctx, filter.audience, seq);
      return block && admitsBlock(filter, block) ? [{ id: block.id, similarity }] : [];
    })
    .take(k)
    .toArray();
}

/** The blocks most like a text or a block, most alike first. Unlike recall, it weighs nothing but likeness. */
export async function similarTo(
  ctx: Context,
  subject: string | { id: string },
  filter: SimilarFilter,
): Promise<Similar[]> {
  const block = typeof subject === 'string' ? undefined : findBlock(ctx, filter.audience, subject.id);
  const text = typeof subject === 'string' ? subject : searchableText(block?.speaker ?? null, block?.text ?? '');
  if (text.trim() === '') return [];
  const stored = block && vectorOf(ctx, filter.audience, block.id);
  const meaning = await tryMeaning(
    ctx,
    async (embedder) => stored ?? meanDirection((await embedder.embedDocuments([text])).flat()),
  );
  return ctx.store.snapshot(() => nearest(ctx, text, meaning, filter, block?.seq));
}

/** The same with no model at hand: by the vector that a block has already, or else by its words. */
export async function similarToStored(
  ctx: Context,
  id: string,
  fingerprint: string | undefined,
  filter: SimilarFilter,
): Promise<Similar[]> {
  const block = findBlock(ctx, filter.audience, id);
  if (!block) return [];
  const model = vectorModel(ctx, fingerprint);
  const vector = model && vectorOf(ctx, filter.audience, id, model);
  const calibration = storedCalibration(ctx, fingerprint);
  const meaning = vector
    ? { embedder: model, calibration, vector, scanSigns: await signScanner(ctx, model.dimensions) }
    : null;
  return ctx.store.snapshot(() => nearest(ctx, searchableText(block.speaker, block.text), meaning, filter, block.seq));
}
