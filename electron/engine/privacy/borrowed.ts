// A model may write what it had in view into a proposal that cites only something else. Its words give that away.
import type { Block, Source } from '#shared/memory.ts';
import type { Change } from '#shared/proposal.ts';
import {
  addProposalSource,
  blocksWithTerm,
  BOOKKEEPING,
  findBlocks,
  findThread,
  hasAnythingPrivate,
  privacyOf,
  proposalSources,
  openProposalsOfThreads,
  saidIn,
  shownIn,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { subjectWordsOf } from '../text/index.ts';

export interface Written {
  change: Change;
  sources?: readonly Source[];
  threadId?: string | null;
  /** The blocks that its model was given, beside all that its thread has had. Without it, no model wrote it. */
  inView?: readonly string[];
  /** A later block may have its words from this one, and so does not explain them. */
  upToSeq?: number;
}

interface Loan {
  lender: Block;
  /** The draft's words that the lender has. */
  shared: string[];
  /** Those of them that the model could have had from nothing open. */
  lent: string[];
}

const HOLDERS_READ = 200;

function wordReader(): (text: string) => Set<string> {
  const read = new Map<string, Set<string>>();
  return (text) => {
    const words = read.get(text) ?? subjectWordsOf(text);
    read.set(text, words);
    return words;
  };
}

function loansTo(
  ctx: Context,
  { change, sources = [], threadId = null, inView, upToSeq = Infinity }: Written,
  isApart: (block: Block) => boolean,
  wordsOf = wordReader(),
): Loan[] {
  if (!inView || !('draft' in change)) return [];
  const cited = sources.map(({ blockId }) => blockId);
  const seen = new Set([...cited, ...inView, ...shownIn(ctx, threadId), ...saidIn(ctx, BOOKKEEPING, threadId)]);
  // The thread's own answers and summaries only pass on what it was shown.
  const firstHand = findBlocks(ctx, BOOKKEEPING, [...seen]).filter(
    (block) => threadId === null || block.threadId !== threadId || block.role === 'user',
  );
  const apart = firstHand.filter((block) => !cited.includes(block.id) && isApart(block));
  const open = apart.length > 0 ? firstHand.filter((block) => block.seq <= upToSeq && !apart.includes(block)) : [];
  const words = [...wordsOf(change.draft.text)];
  const unexplained = words.filter((word) => !open.some(({ text }) => wordsOf(text).has(word)));
  if (unexplained.length === 0) return [];
  return apart.flatMap((lender) => {
    const held = wordsOf(lender.text);
    const lent = unexplained.filter((word) => held.has(word));
    return lent.length > 0 ? { lender, lent, shared: words.filter((word) => held.has(word)) } : [];
  });
}

/** Makes each private lender a source, and so the proposal private for as long as that is. Any one word is enough. */
export function citePrivateLenders(ctx: Context, id: string, written: Written, wordsOf = wordReader()): void {
  if (!hasAnythingPrivate(ctx)) return;
  const isPrivate = (block: Block): boolean => privacyOf(ctx, block.id) !== undefined;
  for (const { lender } of loansTo(ctx, written, isPrivate, wordsOf)) addProposalSource(ctx, id, lender.id, null);
}

/** For a mark that is set later, on something that threads have had in view. */
export function findEarlierLoans(ctx: Context): void {
  const wordsOf = wordReader();
  // In order, since what one has borrowed it may have lent on.
  for (const { id, ...written } of openProposalsOfThreads(ctx, BOOKKEEPING))
    if (privacyOf(ctx, `in:${written.threadId}`))
      citePrivateLenders(ctx, id, { ...written, sources: proposalSources(ctx, id), inView: [] }, wordsOf);
}

function isProjectsOwn(ctx: Context, term: string): boolean {
  return blocksWithTerm(ctx, BOOKKEEPING, { term, limit: HOLDERS_READ }).every(({ scope }) => scope !== null);
}

/**
 * Whether a model's own phrase has a word that the store knows only from what its readers may not see: another project
 * or, unless they may see that too, something private. `vouched` is what they may see in any case.
 */
export function tellsOfWhatIsApart(
  ctx: Context,
  phrase: string,
  { vouched, scope, isPrivate }: { vouched: string; scope: string | null; isPrivate: boolean },
): boolean {
  const isApart = (holder: Pick<Block, 'id' | 'scope'>): boolean =>
    (holder.scope ?? scope) !== scope || (!isPrivate && privacyOf(ctx, holder.id) !== undefined);
  return [...subjectWordsOf(phrase).difference(subjectWordsOf(vouched))].some((term) => {
    const holders = blocksWithTerm(ctx, BOOKKEEPING, { term, limit: HOLDERS_READ });
    return holders.length > 0 && holders.every(isApart);
  });
}

/** A thread in no project reads them all, so a claim goes to the one that it repeats. Null if it can go to none. */
export function inLendersProject(ctx: Context, written: Written): Change | null {
  const { change, threadId } = written;
  if (!('draft' in change) || !threadId || findThread(ctx, threadId)?.scope !== null) return change;
  const loans = loansTo(ctx, written, ({ scope }) => scope !== null && scope !== change.draft.scope);
  // One word that is no project's own may be chance, and a preference in the wrong project would be missed elsewhere.
  const sure = loans.filter(({ shared, lent }) => shared.length > 1 || lent.some((word) => isProjectsOwn(ctx, word)));
  const [scope, ...others] = new Set(sure.flatMap(({ lender }) => lender.scope ?? []));
  if (!scope) return change;
  const canMove =
    (change.kind === 'create' || change.kind === 'loop') && change.draft.scope === null && others.length === 0;
  return canMove ? { ...change, draft: { ...change.draft, scope } } : null;
}
