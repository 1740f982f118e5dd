import type { Thread } from '#shared/thread.ts';
import type { TextTest } from '../text/index.ts';
import { licensed, liftTriggers } from './connection.ts';
import { dropEditsOfLostPages } from './pages.ts';
import { among, exists, type IdList, rows, stream, write } from './query.ts';
import { FORGOTTEN, TABLES } from './registry.ts';
import { rebuildWordIndex } from './search-index.ts';
import { connectionOf, type WithStore } from './store.ts';
import type { Audience } from './visibility.ts';

// Clearing proposals

const ITS_VERSIONS = `FROM verdict CROSS JOIN block_version AS version ON verdict.id = version.verdictId WHERE verdict.proposalId = proposal.id`;
const ITS_WORDS = `${ITS_VERSIONS} AND status = 'active' AND decision = 'approve'
  AND blockId NOT IN (SELECT blockId FROM proposal_target WHERE proposalId = proposal.id AND displaced)`;
/** A proposal whose verdict is in the history of a memory that stays must stay too, and takes that memory's wording. */
const CLEAR_PROPOSALS = [
  `DELETE FROM proposal WHERE id ${among()} AND NOT EXISTS (SELECT 1 ${ITS_VERSIONS})`,
  `UPDATE proposal SET edits = NULL, reason = NULL, claim = NULL, state = iif(state = 'pending', 'withdrawn', state),
     change = json_replace(change, '$.draft.text', coalesce((SELECT text ${ITS_WORDS}), '${FORGOTTEN}'),
       '$.draft.scope', (SELECT scope ${ITS_WORDS}))
   WHERE id ${among()}`,
  `DELETE FROM page_tag WHERE proposalId ${among()}`,
  `DELETE FROM advice WHERE proposalId ${among()}`,
  `DELETE FROM edge WHERE proposalId ${among()}`,
].map(write<[ids: IdList]>);

// Copies in other columns

export interface Copies {
  table: string;
  column: string;
  rowids: number[];
}

export interface CopySearch {
  /** The blocks and threads that go whole. */
  going: IdList;
  /** Those that lose something. */
  reached: IdList;
  /** The threads whose model was shown it. */
  shown: IdList;
  /** For a row into which a model could have copied words. */
  givesAway: TextTest;
  /** For a model's other words, where it is not recorded all that the model was shown. */
  repeats: TextTest;
  /** For any other. */
  holdsPhrase: TextTest | null;
}

/** Looks in every text column of the registry. */
export function findCopies(ctx: WithStore, { givesAway, repeats, holdsPhrase, ...ids }: CopySearch): Copies[] {
  return Object.entries(TABLES).flatMap(([table, { text = {}, owner }]) =>
    Object.entries(text).flatMap(([name, clearing]) => {
      if (clearing === 'whole') return [];
      const { words = `"${name}"`, near = 'TRUE', orRepeats = false } = clearing;
      const candidates = stream<{ row: number; text: string | null; near: number }, [object]>(
        `SELECT rowid AS row, ${words} AS text, ${near} AS near FROM "${table}"
         WHERE "${name}" IS NOT NULL AND ${owner ? `${owner} NOT ${among('@going')}` : 'TRUE'} AND ${holdsPhrase || orRepeats ? 'TRUE' : near} -- scans`,
      )(ctx, ids);
      const holding = Iterator.from(candidates).filter(
        ({ text, near }) =>
          text && (near ? givesAway(text) : holdsPhrase?.(text) === true || (orRepeats && repeats(text))),
      );
      const rowids = holding.map(({ row }) => row).toArray();
      return rowids.length > 0 ? { table, column: name, rowids } : [];
    }),
  );
}

function clearCopies(ctx: WithStore, { table, column: name, rowids }: Copies): void {
  const clearing = TABLES[table]?.text?.[name];
  const { becomes, also } = clearing === 'whole' ? {} : { ...clearing };
  const change = becomes
    ? `UPDATE "${table}" SET "${name}" = ${becomes}${also ? `, ${also}` : ''}`
    : `DELETE FROM "${table}"`;
  write<[number[]]>(`${change} WHERE rowid ${among()}`)(ctx, rowids);
}

// Erasing

/** Taking a block securely out of the word index reads through each of its words' lists: past this, a rebuild is quicker. */
const BULK_BLOCKS = 40;

/** Or the proposal would go with the memory, and take a verdict that other memories rest on. */
const unmerge = write<[ids: IdList]>(`UPDATE proposal SET mergeIntoId = NULL WHERE mergeIntoId ${among()}`);
const deleteBlocks = write<[ids: IdList]>(`DELETE FROM memory_block WHERE id ${among()}`);
const deleteThreads = write<[ids: IdList]>(`DELETE FROM thread WHERE id ${among()}`);
const emptyTail = write('DELETE FROM term_tail');

/** For work that removes so many blocks, and rewrites the episodes over them. It needs a transaction. */
export function removingBlocks(ctx: WithStore, count: number, work: () => void): void {
  if (count <= BULK_BLOCKS) {
    work();
    return;
  }
  const putBack = ['unindex_terms', 'queue_terms'].map((name) => liftTriggers(connectionOf(ctx).db, name));
  work();
  emptyTail(ctx);
  rebuildWordIndex(ctx);
  for (const restore of putBack) restore();
}

export interface Erasure {
  copies: readonly Copies[];
  blockIds: readonly string[];
  threadIds: IdList;
  proposalIds: IdList;
}

/** The only way in which a memory leaves the store. It needs the transaction in which the copies were found. */
export function erase(ctx: WithStore, { copies, blockIds, threadIds, proposalIds }: Erasure): void {
  const { db } = connectionOf(ctx);
  licensed(db, 'forgetting', () => {
    for (const found of copies) clearCopies(ctx, found);

    unmerge(ctx, blockIds);
    deleteBlocks(ctx, blockIds);

    deleteThreads(ctx, threadIds);
    for (const clear of CLEAR_PROPOSALS) clear(ctx, proposalIds);
    dropEditsOfLostPages(ctx);
  });
}

export const threadsAtWork = rows<Pick<Thread, 'id' | 'kind'>>(
  `SELECT id, kind FROM thread WHERE state = 'running' OR id IN (SELECT threadId FROM turn)`,
);
export const titledOpenings = rows<Pick<Thread, 'id' | 'title'> & { text: string }, [Audience, blockIds: IdList]>(
  `SELECT thread.id, title, substr(text, 1, 1000) AS text FROM visible(memory_block) AS block CROSS JOIN thread ON thread.id = threadId
   WHERE block.id ${among()} AND role = 'user'`,
);
export const blankedTitles = rows<{ id: string; opening: string | null }, [Audience]>(
  `SELECT id, (SELECT text FROM visible(memory_block) WHERE threadId = thread.id AND level = 'message' AND role = 'user'
     ORDER BY position LIMIT 1) AS opening FROM thread WHERE title = '${FORGOTTEN}' -- scans`,
);
/** FTS5 finds each page by the start of its first word, and keeps that key when the word is deleted. */
export const wordIndexKeepsDeleted = exists(
  `SELECT 1 FROM term_index_idx AS page WHERE length(page.term) > 1 AND substr(page.term, 2) IS NOT (
     SELECT substr(CAST(word.term AS BLOB), 1, length(page.term) - 1) FROM term_count AS word
     WHERE word.term >= CAST(substr(page.term, 2) AS TEXT) LIMIT 1)`,
);
