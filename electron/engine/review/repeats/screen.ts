import { hasCode, toFailure } from '#shared/errors.ts';
import { BOOKKEEPING, memoryTexts, statementsIn, type Worded } from '../../data/index.ts';
import { type Context, perEngine } from '../../kernel/index.ts';
import type { Calibration, Embedder } from '../../ports/embedder.ts';
import { calibrated, dot, isMultilingual, likenessOf, similarTo } from '../../recall/index.ts';
import { type Claim, claimOf, mayRepeat, mayTranslate, repeats } from '../../text/index.ts';
import { statementOf } from '../kinds.ts';
import type { NewProposal } from '../propose.ts';

/** Something that has been said before: a memory, or a proposal that waits or was rejected. */
interface Statement {
  id: string;
  text: string;
  as: 'known' | 'rejected';
  claim: Claim;
}

const CLAIMS_KEPT = 50_000;
const claims = perEngine(() => new Map<string, Claim>());

function statements(ctx: Context, as: Statement['as'], worded: readonly Worded[]): Statement[] {
  const read = claims(ctx);
  if (read.size > CLAIMS_KEPT) read.clear();
  return worded.map(({ id, text }) => {
    const claim = read.get(text) ?? claimOf(text);
    read.set(text, claim);
    return { id, text, as, claim };
  });
}

/** Past this many candidates, as in an import, only rejections are compared by meaning, and the rest by words. */
const BULK_FROM = 200;
const SHORTLIST = 6;
/** These are compared even with no word in common. */
const RECENT_PROPOSALS = 30;
/** A term that more statements hold than this says nothing about which of them is meant. */
const COMMON_TERM = 200;
const VECTORS_KEPT = 5000;
/**
 * No word list can guard a translation, so it must be this far from the model's typical one towards an equal text.
 * With less, "I teach Japanese" passes for "I am learning Japanese".
 */
const SURE_TRANSLATION = 0.45;

const vectorCache = perEngine(() => ({ fingerprint: '', vectors: new Map<string, Float32Array>() }));

/** Gives a function that finds the few statements worth embedding beside a claim. */
function shortlister(earlier: readonly Statement[]): (claim: Claim) => Statement[] {
  const byTerm = new Map<string, Statement[]>();
  for (const statement of earlier) {
    for (const term of new Set(statement.claim.terms)) {
      const holders = byTerm.get(term) ?? [];
      holders.push(statement);
      byTerm.set(term, holders);
    }
  }
  return (claim) => {
    const shared = new Map<Statement, number>();
    for (const term of new Set(claim.terms)) {
      const holders = byTerm.get(term) ?? [];
      if (holders.length <= COMMON_TERM)
        for (const holder of holders) shared.set(holder, (shared.get(holder) ?? 0) + 1);
    }
    return [...shared]
      .filter(([statement]) => mayRepeat(claim, statement.claim))
      .sort(([, one], [, other]) => other - one)
      .slice(0, SHORTLIST)
      .map(([statement]) => statement);
  };
}

export async function embed(
  ctx: Context,
  embedder: Embedder,
  texts: readonly string[],
): Promise<Map<string, Float32Array>> {
  const cache = vectorCache(ctx);
  if (cache.fingerprint !== embedder.fingerprint || cache.vectors.size > VECTORS_KEPT)
    Object.assign(cache, { fingerprint: embedder.fingerprint, vectors: new Map() });
  const { vectors } = cache;
  const missing = [...new Set(texts)].filter((text) => !vectors.has(text));
  const embedded = missing.length === 0 ? [] : await embedder.embedDocuments(missing);
  for (const [index, text] of missing.entries()) {
    const vector = embedded[index]?.[0];
    if (vector) vectors.set(text, vector);
  }
  return vectors;
}

/** A translation shares no word, so memories are found by their vectors; of proposals, the newest are compared. */
async function possibleTranslations(
  ctx: Context,
  text: string,
  claim: Claim,
  memories: readonly Statement[],
  proposals: readonly Statement[][],
): Promise<Statement[]> {
  const foreign = (some: readonly Statement[]): Statement[] => some.filter((one) => mayTranslate(claim, one.claim));
  const others = foreign(memories);
  const nearest =
    others.length > 0 ? await similarTo(ctx, text, { audience: BOOKKEEPING, tier: 'ltm', k: SHORTLIST }) : [];
  return [
    ...others.filter(({ id }) => nearest.some((near) => near.id === id)),
    ...proposals.flatMap((some) => foreign(some).slice(0, RECENT_PROPOSALS)),
  ];
}

function isRepeat(model: Calibration, claim: Claim, earlier: Statement, cosine: number): boolean {
  const translates =
    isMultilingual(model) &&
    mayTranslate(claim, earlier.claim) &&
    cosine >= model.translation + SURE_TRANSLATION * (1 - model.translation);
  return translates || repeats(claim, earlier.claim, earlier.as, likenessOf(model, cosine));
}

async function screenWith(
  ctx: Context,
  embedder: Embedder,
  candidates: readonly NewProposal[],
): Promise<NewProposal[]> {
  const model = await calibrated(ctx, embedder);
  const bulk = candidates.length > BULK_FROM;
  const rejected = statements(ctx, 'rejected', statementsIn(ctx, BOOKKEEPING, 'rejected'));
  const memories = bulk ? [] : statements(ctx, 'known', memoryTexts(ctx, BOOKKEEPING));
  const pending = bulk ? [] : statements(ctx, 'known', statementsIn(ctx, BOOKKEEPING, 'pending'));
  const recent = bulk ? [] : rejected.slice(0, RECENT_PROPOSALS);
  const shortlisters = [shortlister(rejected), shortlister([...memories, ...pending])];

  const comparisons = [];
  for (const candidate of candidates) {
    const text = statementOf(candidate.change)?.text ?? '';
    const claim = claimOf(text);
    const near = [
      ...shortlisters.flatMap((shortlist) => shortlist(claim)),
      ...recent.filter((statement) => mayRepeat(claim, statement.claim)),
      ...(isMultilingual(model) && !bulk
        ? await possibleTranslations(ctx, text, claim, memories, [pending, rejected])
        : []),
    ];
    comparisons.push({ candidate, text, claim, near: text === '' ? [] : [...new Set(near)] });
  }
  const vectors = await embed(
    ctx,
    embedder,
    comparisons.flatMap(({ text, near }) => near.flatMap((statement) => [text, statement.text])),
  );
  return comparisons.map(({ candidate, text, claim, near }) => ({
    ...candidate,
    resembles: near
      .filter((earlier) =>
        isRepeat(model, claim, earlier, dot(vectors.get(text) ?? [], vectors.get(earlier.text) ?? [])),
      )
      .map((earlier) => earlier.id)
      .concat(candidate.resembles ?? []),
  }));
}

/** Looks, by meaning, for what each candidate repeats. Pass what it gives to `propose`, in the caller's transaction. */
export async function screen(ctx: Context, candidates: readonly NewProposal[]): Promise<NewProposal[]> {
  const embedder = ctx.models.embedder();
  if (!embedder || candidates.length === 0) return [...candidates];
  try {
    return await screenWith(ctx, embedder, candidates);
  } catch (error) {
    if (hasCode(error, 'cancelled')) throw error;
    // A proposal too many is better than a lost one, and `propose` still compares by words.
    ctx.log('screen-by-words-alone', { code: toFailure(error).code });
    return [...candidates];
  }
}
