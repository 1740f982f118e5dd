import { citedIds } from '#shared/citations.ts';
import type { Block } from '#shared/memory.ts';
import type { Context } from '../kernel/index.ts';
import { findBlocks, selectBlocks, sourcesOf } from '../memory/index.ts';
import { AMONG, list } from './ids.ts';
import { blocksOfThreads, type Named, type Test } from './named.ts';
import { isUsersOwn, telltalesOf, wordsOf } from './telltale.ts';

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
  isTelltale(word: string): boolean;
  /** Whether a text holds the phrase, or a telltale. */
  givesAway: Test;
}

function familiesAround({ store }: Context, blockIds: Iterable<string>): string[] {
  return store.column<string>(
    `WITH RECURSIVE family(id) AS (
       SELECT threadId FROM memory_block WHERE id ${AMONG} AND threadId IS NOT NULL
       UNION SELECT parentId FROM thread JOIN family USING (id) WHERE parentId IS NOT NULL
       UNION SELECT thread.id FROM thread JOIN family ON parentId = family.id)
     SELECT id FROM family`,
    list(blockIds),
  );
}

function episodesOver({ store }: Context, blockIds: Iterable<string>): string[] {
  return store.column<string>(
    `WITH RECURSIVE above(id) AS (
       SELECT value FROM json_each(?)
       UNION SELECT blockId FROM above JOIN source ON sourceId = above.id
         JOIN memory_block AS parent ON parent.id = blockId WHERE parent.level = 'episode')
     SELECT id FROM above JOIN memory_block USING (id) WHERE level = 'episode'`,
    list(blockIds),
  );
}

/** Whether a claim cannot stay: no source is left to it, or it says something that only a lost source said. */
export function falls(ctx: Context, reach: Reach, text: string, sourceIds: readonly string[]): boolean {
  if (sourceIds.every((id) => reach.blockIds.has(id))) return true;
  const sources = findBlocks(ctx, sourceIds);
  const isLost = ({ id }: Block): boolean => reach.blockIds.has(id);
  const said = (blocks: Block[]): Set<string> => wordsOf(blocks.map((block) => block.text).join('\n'));
  const stillSaid = said(sources.filter((source) => !isLost(source) && !reach.episodeIds.has(source.id)));
  // The messages behind a forgotten memory may stay, so its words need not be telltales.
  const believed = said(sources.filter((source) => isLost(source) && source.level !== 'message'));
  return [...wordsOf(text)].some((word) => !stillSaid.has(word) && (believed.has(word) || reach.isTelltale(word)));
}

function memoriesFalling(ctx: Context, reach: Reach, shownIds: readonly string[]): Block[] {
  const resting = `level IN ('knowledge', 'core') AND id IN (SELECT blockId FROM source WHERE sourceId ${AMONG})`;
  return selectBlocks(ctx, resting, list(shownIds)).filter((memory) => {
    const sourceIds = sourcesOf(ctx, memory.id).map(({ blockId }) => blockId);
    // What the user typed as a memory is its own source, unless it merges others.
    const standsAlone = isUsersOwn(ctx, memory) && findBlocks(ctx, sourceIds).every(({ level }) => level === 'message');
    return !standsAlone && falls(ctx, reach, memory.text, sourceIds);
  });
}

/** What a model said when it could have had one of these in front of it. */
function answersAfterSeeing(ctx: Context, reach: Reach, shown: string, since: number): Block[] {
  return ctx.store
    .column<string>(
      `SELECT id FROM memory_block WHERE threadId ${AMONG} AND role IN ('assistant', 'system') AND seq > ?
       UNION SELECT messageId FROM answer, json_each(givenIds) AS given WHERE given.value ${AMONG}
       UNION SELECT answerId FROM citation WHERE blockId ${AMONG} AND answerId IS NOT NULL`,
      list(reach.threadIds),
      since,
      shown,
      shown,
    )
    .flatMap((id) => (reach.blockIds.has(id) ? [] : findBlocks(ctx, [id])));
}

/** A note's sources are the messages that its thread was answering. A reply still in the making has no answer yet. */
function notesAfterSeeing(ctx: Context, threadIds: readonly string[], shown: string, since: number): Block[] {
  return selectBlocks(
    ctx,
    `level = 'knowledge' AND tier = 'stm' AND origin = 'agent' AND seq > ? AND EXISTS (
       SELECT 1 FROM source JOIN memory_block AS asked ON asked.id = sourceId
       WHERE blockId = memory_block.id AND (asked.threadId ${AMONG} OR asked.threadId IN (
         SELECT turn.threadId FROM turn, json_each(turn.state, '$.givenIds') AS given WHERE given.value ${AMONG})))`,
    since,
    list(threadIds),
    shown,
  );
}

function witnessesOf(ctx: Context, reach: Reach, shownIds: readonly string[]): Block[] {
  const shown = list(shownIds);
  const since = ctx.store.number(`SELECT min(seq) FROM memory_block WHERE id ${AMONG}`, shown);
  const answers = answersAfterSeeing(ctx, reach, shown, since);
  const answering = familiesAround(
    ctx,
    answers.map(({ id }) => id),
  );
  return [...answers, ...notesAfterSeeing(ctx, [...reach.threadIds, ...answering], shown, since)];
}

/** A fork cannot outlive its task. */
function forksStartedBy({ store }: Context, blockIds: readonly string[]): string[] {
  return store.column<string>(
    `WITH RECURSIVE below(id) AS (
       SELECT threadId FROM memory_block JOIN fork USING (threadId) WHERE id ${AMONG} AND level = 'message' AND position = 0
       UNION SELECT thread.id FROM thread JOIN below ON parentId = below.id)
     SELECT id FROM below`,
    list(blockIds),
  );
}

/** Takes in some blocks, and gives those that must follow them. */
function spread(ctx: Context, reach: Reach, blockIds: readonly string[]): string[] {
  for (const id of blockIds) reach.blockIds.add(id);
  for (const id of familiesAround(ctx, blockIds)) reach.threadIds.add(id);
  const episodeIds = episodesOver(ctx, blockIds).filter((id) => !reach.blockIds.has(id));
  for (const id of episodeIds) reach.episodeIds.add(id);
  const shownIds = [...blockIds, ...episodeIds];
  const witnesses = witnessesOf(ctx, reach, shownIds);
  for (const id of [...reach.threadIds, ...witnesses.flatMap(({ threadId }) => threadId ?? [])]) reach.shownTo.add(id);
  const repeating = witnesses.filter(
    ({ text }) => citedIds(text).some((id) => reach.blockIds.has(id)) || reach.givesAway(text),
  );
  const following = [...memoriesFalling(ctx, reach, shownIds), ...repeating].map(({ id }) => id);
  return [...new Set([...following, ...blocksOfThreads(ctx, forksStartedBy(ctx, blockIds))])].filter(
    (id) => !reach.blockIds.has(id),
  );
}

export function reachOf(ctx: Context, { blockIds, threadIds, holdsPhrase }: Named): Reach {
  const around = new Set([...threadIds, ...familiesAround(ctx, blockIds)]);
  const isTelltale = telltalesOf(ctx, new Set(blockIds), around);
  const reach: Reach = {
    blockIds: new Set(),
    episodeIds: new Set(),
    threadIds: new Set(around),
    shownTo: new Set(around),
    isTelltale,
    givesAway: (text) => holdsPhrase?.(text) === true || [...wordsOf(text)].some(isTelltale),
  };
  for (let next = blockIds; next.length > 0;) next = spread(ctx, reach, next);
  return reach;
}
