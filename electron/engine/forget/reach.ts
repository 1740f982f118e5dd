import { citedIds } from '#shared/citations.ts';
import type { Block } from '#shared/memory.ts';
import {
  answersAfterSeeing,
  answersDescribing,
  blocksOfThreads,
  BOOKKEEPING,
  episodesOver,
  familiesAround,
  findBlocks,
  findVerdict,
  forksStartedBy,
  memoriesRestingOn,
  notesAfterSeeing,
  oldestSeqAmong,
  proposalsRestingOn,
  sourceBlocksOf,
  touchedByProposals,
  versionsOf,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { findProposals } from '../review/index.ts';
import { tellingWordsOf, type TextTest } from '../text/index.ts';
import type { Named } from './named.ts';
import { retellingsOf } from './retellings.ts';
import { isUsersOwn, revealingWordsOf } from './revealing-words.ts';

/** How far a forgetting goes. */
export interface Reach {
  /** Every block that is deleted. */
  blockIds: Set<string>;
  /** Episodes over a deleted message. They stay, rewritten. */
  episodeIds: Set<string>;
  /** The conversations and forks that lose a block, with the rest of their families. */
  threadIds: Set<string>;
  /** Those, and any other thread whose model was shown it. */
  shownTo: Set<string>;
  isRevealing(word: string): boolean;
  /** Whether a text holds the phrase, or a revealing word. */
  givesAway: TextTest;
  /** Whether it holds more revealing words than it could share by chance. */
  repeats: TextTest;
}

/** Whether a claim cannot stay: no source is left to it, or it says something that only a lost source said. */
export function falls(ctx: Context, reach: Reach, text: string, sourceIds: readonly string[]): boolean {
  if (sourceIds.every((id) => reach.blockIds.has(id))) return true;
  const sources = findBlocks(ctx, BOOKKEEPING, sourceIds);
  const isLost = ({ id }: Block): boolean => reach.blockIds.has(id);
  const said = (blocks: Block[]): Set<string> => tellingWordsOf(blocks.map((block) => block.text).join('\n'));
  const stillSaid = said(sources.filter((source) => !isLost(source) && !reach.episodeIds.has(source.id)));
  // The messages behind a forgotten memory may stay, so its words need not be revealing.
  const believed = said(sources.filter((source) => isLost(source) && source.level !== 'message'));
  return [...tellingWordsOf(text)].some(
    (word) => !stillSaid.has(word) && (believed.has(word) || reach.isRevealing(word)),
  );
}

function memoriesFalling(ctx: Context, reach: Reach, shownIds: readonly string[]): Block[] {
  return memoriesRestingOn(ctx, BOOKKEEPING, shownIds).filter((memory) => {
    const sources = sourceBlocksOf(ctx, BOOKKEEPING, memory.id);
    // What the user typed as a memory is its own source, unless it merges others.
    const standsAlone = isUsersOwn(ctx, memory) && sources.every(({ level }) => level === 'message');
    return (
      !standsAlone &&
      falls(
        ctx,
        reach,
        memory.text,
        sources.map(({ id }) => id),
      )
    );
  });
}

/** Undoing a verdict drops the sources that it gave, so a memory that it had made is found through its proposal. */
export function retractedBy(ctx: Context, proposalIds: readonly string[]): (Block & { makerId: string })[] {
  const makers = new Set(proposalIds);
  return findBlocks(ctx, BOOKKEEPING, touchedByProposals(ctx, BOOKKEEPING, proposalIds)).flatMap((block) => {
    const [first] = block.status === 'retracted' ? versionsOf(ctx, BOOKKEEPING, block.id) : [];
    const makerId = first && findVerdict(ctx, BOOKKEEPING, first.verdictId)?.proposalId;
    return makerId !== undefined && makers.has(makerId) ? { ...block, makerId } : [];
  });
}

function retractedFalling(ctx: Context, reach: Reach, shownIds: readonly string[]): Block[] {
  return retractedBy(ctx, proposalsRestingOn(ctx, shownIds)).filter(({ makerId, text }) => {
    const [maker] = findProposals(ctx, BOOKKEEPING, [makerId]);
    return falls(ctx, reach, text, maker?.sources.map(({ blockId }) => blockId) ?? []);
  });
}

function witnessesOf(ctx: Context, reach: Reach, shownIds: readonly string[]): Block[] {
  const sighting = { threadIds: reach.threadIds, shownIds, since: oldestSeqAmong(ctx, BOOKKEEPING, shownIds) };
  const answerIds = answersAfterSeeing(ctx, BOOKKEEPING, sighting).filter((id) => !reach.blockIds.has(id));
  const threadIds = [...reach.threadIds, ...familiesAround(ctx, BOOKKEEPING, answerIds)];
  return [
    ...findBlocks(ctx, BOOKKEEPING, answerIds),
    ...notesAfterSeeing(ctx, BOOKKEEPING, { ...sighting, threadIds }),
  ];
}

/** Takes in some blocks, and gives those that must follow them. */
function spread(ctx: Context, reach: Reach, blockIds: readonly string[]): string[] {
  for (const id of blockIds) reach.blockIds.add(id);
  for (const id of familiesAround(ctx, BOOKKEEPING, blockIds)) reach.threadIds.add(id);
  const episodeIds = episodesOver(ctx, BOOKKEEPING, blockIds).filter((id) => !reach.blockIds.has(id));
  for (const id of episodeIds) reach.episodeIds.add(id);
  const shownIds = [...blockIds, ...episodeIds];
  const witnesses = witnessesOf(ctx, reach, shownIds);
  for (const id of [...reach.threadIds, ...witnesses.flatMap(({ threadId }) => threadId ?? [])]) reach.shownTo.add(id);
  const repeating = witnesses.filter(
    ({ text }) => citedIds(text).some((id) => reach.blockIds.has(id)) || reach.givesAway(text),
  );
  const falling = [...memoriesFalling(ctx, reach, shownIds), ...retractedFalling(ctx, reach, shownIds)];
  const following = [
    ...[...falling, ...repeating].map(({ id }) => id),
    ...answersDescribing(ctx, BOOKKEEPING, blockIds),
    ...retellingsOf(ctx, blockIds),
  ];
  return [
    ...new Set([...following, ...blocksOfThreads(ctx, BOOKKEEPING, forksStartedBy(ctx, BOOKKEEPING, blockIds))]),
  ].filter((id) => !reach.blockIds.has(id));
}

export function reachOf(ctx: Context, { blockIds, threadIds, holdsPhrase }: Named): Reach {
  const around = new Set([...threadIds, ...familiesAround(ctx, BOOKKEEPING, blockIds)]);
  const isRevealing = revealingWordsOf(ctx, new Set(blockIds), around);
  const reach: Reach = {
    blockIds: new Set(),
    episodeIds: new Set(),
    threadIds: new Set(around),
    shownTo: new Set(around),
    isRevealing,
    givesAway: (text) => holdsPhrase?.(text) === true || [...tellingWordsOf(text)].some(isRevealing),
    repeats: (text) => [...tellingWordsOf(text)].filter(isRevealing).length > 1,
  };
  for (let next = blockIds; next.length > 0;) next = spread(ctx, reach, next);
  return reach;
}
