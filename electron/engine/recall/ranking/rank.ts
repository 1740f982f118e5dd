import type { Hit } from '#shared/api/recall.ts';
import type { Block } from '#shared/memory.ts';
import { weightAt } from '#shared/weight.ts';
import { blockAt, endOfSeqs } from '../../data/index.ts';
import { type Context, perEngine } from '../../kernel/index.ts';
import { hiddenSeqs } from '../../privacy/index.ts';
import { WISH_TERM } from '../../text/index.ts';
import type { Cue } from '../cue/cue.ts';
import { admitsBlock, cardTest, type Filter } from '../filter.ts';
import { catalogueOf } from '../indexes/catalogue.ts';
import { storedModel } from '../indexes/vectors.ts';
import { without } from '../indexes/without.ts';
import { openWordIndex } from '../indexes/words.ts';
import type { Meaning } from '../meaning.ts';
import { bestBlocks, type Scored, type Search } from './funnel.ts';
import { followLinks } from './links.ts';
import { gatherMeaning, NO_MEANING } from './meaning-evidence.ts';
import { catalogueAroundBestWords } from './part-of-catalogue.ts';
import { sharesOf } from './score.ts';
import { date, type Evidence } from './signals.ts';
import { REPEAT_PENALTY, type Weights, WEIGHTS } from './weights.ts';
import { withWishes } from './wishes.ts';
import { gatherWords } from './word-evidence.ts';

export interface Ranking extends Filter {
  k: number;
  exclude?: (block: Block) => boolean;
  /** Considers only the blocks with the best of the cue's words, and knows no speaker's name. */
  bestWordsOnly?: boolean;
  /** For measuring: other weights, and no short cuts. */
  weights?: Partial<Weights>;
  exhaustive?: boolean;
}

/** How a block matches by itself, in terms that do not depend on what else was found. */
export interface Ranked {
  block: Block;
  score: number;
  shares: Hit['shares'];
  /** The share of the cue's words that it has. */
  wordShare: number;
  /** Its cosine with the cue, and that as `closenessOf` puts it, for any model; both 0 with no vector. */
  cosine: number;
  closeness: number;
  /** The closeness that luck alone gives the best of the memories or, if it is none, of all blocks. */
  luck?: number;
  inPeriod: boolean;
  weight: number;
}

const GROWTH = 1.25;
const WIDENING = 4;

/** Kept between searches: at a million blocks, new ones each time would keep the collector busy. */
const scratch = perEngine(() => ({ held: new Int32Array(0), holders: new Int32Array(0), cosine: new Float32Array(0) }));

function gather(
  ctx: Context,
  cue: Cue,
  meaning: Meaning | null,
  ranking: Ranking,
  hidden: ReadonlySet<number>,
): Evidence {
  const end = endOfSeqs(ctx);
  const arrays = scratch(ctx);
  if (arrays.held.length < end) {
    arrays.held = new Int32Array(Math.ceil(end * GROWTH));
    arrays.holders = new Int32Array(arrays.held.length);
    arrays.cosine = new Float32Array(arrays.held.length);
  }
  // With no subject, whatever is close to the cue is so by chance.
  const model = meaning && !cue.isOnlyATime && storedModel(ctx, meaning.embedder);
  // First, since its scan empties the processor's cache of all that was read before.
  const byMeaning = model ? gatherMeaning(ctx, model, meaning, arrays.cosine) : NO_MEANING;
  const index = without(hidden, openWordIndex(ctx));
  const words = gatherWords(index, end - hidden.size, cue, arrays.held.fill(0), arrays.holders);
  return {
    cue,
    words,
    catalogue: ranking.bestWordsOnly ? catalogueAroundBestWords(ctx, ranking.audience, words) : catalogueOf(ctx),
    meaning: byMeaning,
    wishes: cue.isRequest ? index.blocksWith(WISH_TERM) : new Int32Array(),
    phrasing: new Map(),
  };
}

/** Twenty copies of one remark must not fill the first ten. */
function withRepeatsLowered({ phrasing }: Evidence, hits: readonly Scored[]): Scored[] {
  const said = new Set<string | undefined>();
  return hits
    .map((hit) => {
      const terms = phrasing.get(hit.seq)?.terms;
      const repeats = said.has(terms);
      said.add(terms);
      return repeats ? { ...hit, score: hit.score - REPEAT_PENALTY } : hit;
    })
    .sort((a, b) => b.score - a.score || b.seq - a.seq);
}

function settle(ctx: Context, { evidence, weights }: Search, hits: readonly Scored[], ranking: Ranking): Ranked[] {
  const settled: Ranked[] = [];
  let bar = -Infinity;
  for (const hit of hits) {
    const { seq, score } = hit;
    // Weight only breaks near ties, so most blocks need not be read to know that they are out.
    if (score + weights.lifecycle < bar) break;
    const block = blockAt(ctx, ranking.audience, seq);
    if (!block || !admitsBlock(ranking, block) || ranking.exclude?.(block)) continue;
    const weight = weightAt(block, ctx.clock.now());
    const cosine = evidence.meaning.cosine(seq);
    settled.push({
      block,
      weight,
      score: score + weights.lifecycle * weight,
      shares: sharesOf(evidence, hit, weights, weights.lifecycle * weight),
      wordShare: evidence.words.share(evidence.words.held[seq] ?? 0),
      cosine: cosine || 0,
      closeness: evidence.meaning.closeness(seq),
      luck: evidence.meaning.luck(block.tier === 'ltm' ? evidence.catalogue.memories : evidence.catalogue.end),
      inPeriod: date(evidence, seq) === 1,
    });
    if (settled.length === ranking.k) bar = score;
  }
  return settled.sort((a, b) => b.score - a.score).slice(0, ranking.k);
}

/** Call it inside a read transaction. */
export function openSearch(ctx: Context, cue: Cue, meaning: Meaning | null, ranking: Ranking): Search {
  const hidden = hiddenSeqs(ctx, ranking.audience);
  const evidence = gather(ctx, cue, meaning, ranking, hidden);
  const passes = cardTest(ranking, evidence.catalogue);
  const admits = hidden.size === 0 ? passes : (seq: number): boolean => passes(seq) && !hidden.has(seq);
  const weights = { ...WEIGHTS, ...ranking.weights };
  return { ctx, audience: ranking.audience, evidence, weights, admits };
}

/** It reads one state of the store, whatever other processes write meanwhile. */
export function rank(ctx: Context, cue: Cue, meaning: Meaning | null, ranking: Ranking): Ranked[] {
  return ctx.store.snapshot(() => {
    const search = openSearch(ctx, cue, meaning, ranking);
    // Cards cannot tell all that is filtered out, so look further if too much of what was found is.
    for (let wanted = ranking.k; ; wanted *= WIDENING) {
      const found = bestBlocks(search, wanted, ranking.exhaustive ?? false);
      const lifted = withWishes(search, followLinks(search, found));
      const hits = settle(ctx, search, withRepeatsLowered(search.evidence, lifted), ranking);
      if (hits.length === ranking.k || found.length < wanted) return hits;
    }
  });
}
