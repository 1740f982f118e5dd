import { type Block, type BlockState, MADE_WITHOUT_MODEL } from '#shared/memory.ts';
import type { Change, Proposal } from '#shared/proposal.ts';
import {
  BOOKKEEPING,
  type Doubt,
  doubtsRaisedBy,
  dropDoubts,
  getBlock,
  insertDoubt,
  isInDoubt,
  lastDoubtOn,
  memoriesDerivedFrom,
  pendingFromSource,
  proposalRow,
  setProposalState,
  sourcesOf,
  successorOf,
  THE_USER,
  undoingsWithDoubts,
  versionsMadeBy,
  versionsOf,
} from '../data/index.ts';
import { type Context, preview } from '../kernel/index.ts';
import { claimDigest, findQuote } from '../text/index.ts';
import { draftFrom } from './drafts.ts';
import { findProposals } from './proposals.ts';
import { checked, storeProposal, withdraw } from './propose.ts';

/** What a verdict did to one memory, where that bears on what was derived from it. */
interface Correction {
  id: string;
  was: string;
  /** What holds in its place; null if nothing does. */
  heir: Block | null;
  /** It was true until now, as against never true. */
  isChange: boolean;
}

const NAME_CHARS = 100;

function correctionOf(ctx: Context, id: string, before: BlockState, kind: Proposal['kind']): Correction | null {
  const now = getBlock(ctx, BOOKKEEPING, id);
  const about = { id, was: before.text };
  const hasEnded = (now.validUntil ?? Infinity) < (before.validUntil ?? Infinity);
  if (before.status !== 'active' || before.tier !== 'ltm') return null;
  if (now.status === 'pruned' || now.status === 'retracted')
    // Undoing a merge gives its parts back, and they say the same.
    return kind === 'merge' ? null : { ...about, heir: null, isChange: false };
  if (now.status === 'superseded')
    return kind === 'merge' ? null : { ...about, heir: successorOf(ctx, BOOKKEEPING, id) ?? null, isChange: true };
  if (kind !== 'promote' && claimDigest(now.text) !== claimDigest(before.text))
    return { ...about, heir: now, isChange: false };
  return hasEnded ? { ...about, heir: null, isChange: true } : null;
}

const WORDS = new Intl.Segmenter(undefined, { granularity: 'word' });
const wordsOf = (text: string): string[] =>
  Array.from(WORDS.segment(text.replace(/[.。]$/, '')), ({ segment }) => segment);

/** The one stretch of words in which two wordings differ. */
function difference(was: string, is: string): { gone: string[]; come: string[] } {
  const [gone, come] = [wordsOf(was), wordsOf(is)];
  while (gone.length > 0 && gone[0] === come[0]) [gone, come].forEach((words) => words.shift());
  while (gone.length > 0 && gone.at(-1) === come.at(-1)) [gone, come].forEach((words) => words.pop());
  return { gone, come };
}

function placesOf(part: readonly string[], words: readonly string[]): number[] {
  if (part.length === 0) return [];
  return [...words.keys()].filter((start) => part.every((word, index) => words[start + index] === word));
}

/** A derived text with the same change made in it; itself if it has that change already; null if there is no telling. */
function carriedOver(text: string, was: string, is: string): string | null {
  const { gone, come } = difference(was, is);
  const words = Array.from(WORDS.segment(text), ({ segment }) => segment);
  const [place, ...others] = placesOf(gone, words);
  if (place !== undefined && others.length === 0) return words.toSpliced(place, gone.length, ...come).join('');
  if (place === undefined && gone.length > 0 && placesOf(come, words).length > 0) return text;
  const whole = findQuote(text, was.replace(/[.。]$/, ''));
  return whole === null ? null : text.replace(whole, () => is.replace(/[.。]$/, ''));
}

/** Null if it agrees with the correction as it is. Where no wording follows from it, the offer is to prune. */
function revisionOf(ctx: Context, derived: Block, { id, was, heir, isChange }: Correction): Change | null {
  const prune = { kind: 'prune', targetId: derived.id } as const;
  const end = getBlock(ctx, BOOKKEEPING, id).validUntil;
  if (!heir && isChange && end !== null && end > ctx.clock.now())
    return (derived.validUntil ?? Infinity) <= end
      ? null
      : { kind: 'revise', targetId: derived.id, supersedes: false, draft: { ...draftFrom(derived), validUntil: end } };
  // A project's words must not be carried into a memory that holds outside it.
  if (!heir || (heir.scope !== null && heir.scope !== derived.scope)) return prune;
  const sources = sourcesOf(ctx, BOOKKEEPING, derived.id);
  // The quote is the wording that it was made from, which may be several edits back.
  const basis = sources.find(({ blockId }) => blockId === id)?.quote ?? was;
  const restsOnItAlone = sources.length === 1 && sources[0]?.blockId === id;
  const text =
    carriedOver(derived.text, was, heir.text) ??
    carriedOver(derived.text, basis, heir.text) ??
    (restsOnItAlone ? heir.text : null);
  if (text === null) return prune;
  if (text === derived.text) return null;
  const validFrom = isChange ? (heir.validFrom ?? heir.createdAt) : derived.validFrom;
  const validUntil = isChange ? heir.validUntil : derived.validUntil;
  return {
    kind: 'revise',
    targetId: derived.id,
    supersedes: isChange,
    draft: { ...draftFrom(derived), text, validFrom, validUntil },
  };
}

function stateOfOffer(ctx: Context, proposalId: string): Proposal['state'] | undefined {
  return proposalRow(ctx, BOOKKEEPING, proposalId)?.state;
}

function withdrawOffer(ctx: Context, doubt: Doubt | undefined): void {
  if (doubt?.proposalId && stateOfOffer(ctx, doubt.proposalId) === 'pending') withdraw(ctx, doubt.proposalId);
}

function raiseDoubt(ctx: Context, derived: Block, correction: Correction, verdictId: string): string | null {
  const change = revisionOf(ctx, derived, correction);
  if (!change) return null;
  const { id, heir, was } = correction;
  // It quotes only its source, so that forgetting that takes the offer too.
  const basis = heir
    ? `a memory that has become “${preview(heir.text, NAME_CHARS)}”`
    : `“${preview(was, NAME_CHARS)}”, which no longer holds`;
  withdrawOffer(ctx, lastDoubtOn(ctx, derived.id));
  const offer = checked(ctx, {
    change,
    // It follows from a correction, so it is no more the agent's to decide than that was.
    origin: 'asked',
    madeBy: MADE_WITHOUT_MODEL,
    sources: [heir ? { blockId: heir.id, quote: heir.text } : { blockId: id, quote: null }],
    reason: `It rests on ${basis}. It is not used until you decide: reject this if it is still true.`,
  });
  const proposalId = storeProposal(ctx, offer);
  insertDoubt(ctx, { blockId: derived.id, verdictId, proposalId, version: derived.version });
  return proposalId;
}

/** Takes back the doubts that a verdict raised, and gives the memories that were still under them. */
function liftDoubts(ctx: Context, verdictId: string): string[] {
  const doubts = doubtsRaisedBy(ctx, verdictId);
  const open = doubts.filter(({ blockId }) => isInDoubt(ctx, BOOKKEEPING, blockId)).map(({ blockId }) => blockId);
  for (const doubt of doubts) withdrawOffer(ctx, doubt);
  dropDoubts(ctx, verdictId);
  for (const id of open) {
    const earlier = lastDoubtOn(ctx, id)?.proposalId;
    if (earlier && stateOfOffer(ctx, earlier) === 'withdrawn') setProposalState(ctx, 'pending', null, earlier);
  }
  return open;
}

/**
 * For the gate, after an approval or an undoing. All that was derived from a memory which it corrected, replaced or
 * removed is put in doubt, and is offered a revision.
 */
export function followCorrections(
  ctx: Context,
  proposal: Proposal,
  verdictId: string,
  undoneId: string | null = null,
): void {
  const lifted = (undoneId === null ? undoingsWithDoubts(ctx, proposal.id) : [undoneId]).flatMap((id) =>
    liftDoubts(ctx, id),
  );
  const made = versionsMadeBy(ctx, BOOKKEEPING, verdictId);
  const dealtWith = new Set([...made.map(({ blockId }) => blockId), ...(undoneId === null ? [] : lifted)]);
  const offers: string[] = [];
  for (const { blockId, version } of made.filter(({ version }) => version > 1)) {
    const before = versionsOf(ctx, BOOKKEEPING, blockId).find((old) => old.version === version - 1);
    const correction = before && correctionOf(ctx, blockId, before, proposal.kind);
    if (!correction) continue;
    for (const waiting of findProposals(ctx, BOOKKEEPING, pendingFromSource(ctx, BOOKKEEPING, blockId)))
      if (waiting.state === 'pending' && waiting.origin !== 'asked' && waiting.edits === null)
        withdraw(ctx, waiting.id);
    for (const derived of memoriesDerivedFrom(ctx, BOOKKEEPING, { id: blockId })) {
      if (dealtWith.has(derived.id) || derived.id === correction.heir?.id) continue;
      dealtWith.add(derived.id);
      const offer = raiseDoubt(ctx, derived, correction, verdictId);
      if (offer !== null) offers.push(offer);
    }
  }
  if (offers.length === 0) return;
  const [title, body] =
    offers.length === 1
      ? ['Another memory rested on that', 'It is not used until you decide on its revision, which is in Review']
      : [
          `${offers.length} other memories rested on that`,
          'They are not used until you decide on their revisions, which are in Review',
        ];
  ctx.emit({ type: 'notice', title, body: `${body}: ${offers.join(', ')}.` });
}

export function revisionsFor(ctx: Context, about: { verdictId: string } | { blockId: string }): Proposal[] {
  const offered = (doubts: readonly Doubt[]): Proposal[] =>
    findProposals(
      ctx,
      THE_USER,
      doubts.flatMap(({ proposalId }) => proposalId ?? []),
    );
  if ('verdictId' in about)
    return offered(doubtsRaisedBy(ctx, about.verdictId)).filter(({ state }) => state !== 'withdrawn');
  const ids = [about.blockId, ...memoriesDerivedFrom(ctx, THE_USER, { id: about.blockId }).map(({ id }) => id)];
  const open = ids.filter((id) => isInDoubt(ctx, THE_USER, id)).flatMap((id) => lastDoubtOn(ctx, id) ?? []);
  return offered(open).filter(({ state }) => state === 'pending');
}
