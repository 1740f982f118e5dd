import type { Block } from '#shared/memory.ts';
import type { Proposal } from '#shared/proposal.ts';
import type { Thread } from '#shared/thread.ts';
import type { TextTest } from '../text/index.ts';
import { BLOCKS } from './conditions.ts';
import { licensed, liftTriggers } from './connection.ts';
import { dropEditsOfLostPages } from './pages.ts';
import { PROJECT_MOVE } from './projects.ts';
import type { Worded } from './proposals.ts';
import { among, amount, column, exists, type IdList, rows, stream, value, write } from './query.ts';
import { FORGOTTEN, TABLES, wordingIn } from './registry.ts';
import { rebuildWordIndex } from './search-index.ts';
import { connectionOf, type WithStore } from './store.ts';
import type { Audience } from './visibility.ts';

// How far it reaches

const IDS = 'SELECT id FROM visible(memory_block)';
const MEMORY_OR_NOTE = `+level IN ('knowledge', 'core')`;

/** The index has neither parts of words nor unlisted messages, so a phrase is looked for in every block. */
export const everyBlock = stream<Pick<Block, 'id' | 'text' | 'scope'>, [Audience]>(
  'SELECT id, text, scope FROM visible(memory_block) -- scans',
);
export const blocksOfThreads = column<string, [Audience, threadIds: IdList]>(
  `${IDS} WHERE threadId ${among()} ORDER BY +seq`,
);
/** All that the memories among these were made from, down to the messages, and those memories themselves. */
export const lineageOf = column<string, [Audience, ids: IdList]>(
  `WITH RECURSIVE behind(id) AS (
     ${IDS} WHERE id ${among()} AND ${MEMORY_OR_NOTE} UNION SELECT sourceId FROM behind CROSS JOIN source ON blockId = behind.id)
   SELECT id FROM behind`,
);
export const familiesAround = column<string, [Audience, blockIds: IdList]>(
  `WITH RECURSIVE family(id) AS (
     SELECT threadId FROM visible(memory_block) WHERE id ${among()} AND +threadId IS NOT NULL
     UNION SELECT parentId FROM family CROSS JOIN thread USING (id) WHERE parentId IS NOT NULL
     UNION SELECT thread.id FROM family CROSS JOIN thread ON parentId = family.id)
   SELECT id FROM family`,
);
export const episodesOver = column<string, [Audience, blockIds: IdList]>(
  `WITH RECURSIVE above(id) AS (
     SELECT value FROM json_each(?)
     UNION SELECT blockId FROM above CROSS JOIN source ON sourceId = above.id
     CROSS JOIN visible(memory_block) AS parent ON parent.id = blockId WHERE +parent.level = 'episode')
   SELECT id FROM above CROSS JOIN visible(memory_block) USING (id) WHERE +level = 'episode'`,
);
export const memoriesRestingOn = rows<Block, [Audience, ids: IdList]>(
  `${BLOCKS} WHERE ${MEMORY_OR_NOTE} AND id IN (SELECT blockId FROM source WHERE sourceId ${among()})`,
);
export const oldestSeqAmong = amount<[Audience, ids: IdList]>(
  `SELECT min(+seq) FROM visible(memory_block) WHERE id ${among()}`,
);

export interface Sighting {
  threadIds: IdList;
  shownIds: IdList;
  /** The seq of the oldest of them. */
  since: number;
}

/** What a model said when it could have had one of these in front of it. */
export const answersAfterSeeing = column<string, [Audience, Sighting]>(
  `${IDS} WHERE threadId ${among('@threadIds')} AND role IN ('assistant', 'system') AND +seq > @since
   UNION SELECT messageId FROM answer, json_each(givenIds) AS given WHERE given.value ${among('@shownIds')}
   UNION SELECT answerId FROM citation WHERE blockId ${among('@shownIds')} AND +answerId IS NOT NULL -- scans`,
);
/** A note's sources are the messages that its thread was answering. A reply still in the making has no answer yet. */
export const notesAfterSeeing = rows<Block, [Audience, Sighting]>(
  `${BLOCKS} WHERE level = 'knowledge' AND tier = 'stm' AND origin = 'agent' AND +seq > @since AND EXISTS (
     SELECT 1 FROM source CROSS JOIN visible(memory_block) AS asked ON asked.id = sourceId
     WHERE blockId = block.id AND (asked.threadId ${among('@threadIds')} OR asked.threadId IN (
       SELECT turn.threadId FROM turn, json_each(turn.state, '$.givenIds') AS given WHERE given.value ${among('@shownIds')})))`,
);
/** A fork cannot outlive its task. */
export const forksStartedBy = column<string, [Audience, blockIds: IdList]>(
  `WITH RECURSIVE below(id) AS (
     SELECT threadId FROM visible(memory_block) CROSS JOIN fork USING (threadId) WHERE id ${among()} AND +level = 'message' AND position = 0
     UNION SELECT thread.id FROM below CROSS JOIN thread ON parentId = below.id)
   SELECT id FROM below`,
);
export const threadsLeftEmpty = column<string, [Audience, blockIds: IdList, threadIds: IdList]>(
  `WITH RECURSIVE own(id, stays) AS MATERIALIZED (
     SELECT threadId, max(id NOT ${among()}) FROM visible(memory_block) WHERE threadId ${among()} AND level = 'message' GROUP BY 1
   ), needed(id) AS (
     SELECT id FROM own WHERE stays UNION SELECT parentId FROM needed CROSS JOIN thread USING (id) WHERE parentId IS NOT NULL)
   SELECT id FROM own WHERE id NOT IN needed`,
);

export type Holder = Pick<
  Block,
  'id' | 'seq' | 'level' | 'role' | 'origin' | 'madeBy' | 'threadId' | 'version' | 'scope'
>;

export const blocksWithTerm = rows<Holder, [Audience, { term: string; limit: number }]>(
  `SELECT id, seq, level, role, origin, madeBy, threadId, version, scope FROM visible(memory_block) WHERE +level != 'episode' AND seq IN (
     SELECT * FROM (SELECT rowid FROM term_index WHERE term_index MATCH '"' || @term || '"' LIMIT @limit)
     UNION SELECT seq FROM term_tail CROSS JOIN block_terms USING (seq) WHERE instr(terms, ' ' || @term || ' '))`,
);
export type Statement = Pick<Block, 'seq' | 'level' | 'text'>;

export const everyStatement = stream<Pick<Block, 'id' | 'storedAt' | 'text'>, [Audience]>(
  `SELECT id, storedAt, text FROM visible(memory_block) WHERE role IN ('user', 'document') OR ${MEMORY_OR_NOTE} -- scans`,
);
export const storedAtOf = value<number, [Audience, id: string]>(
  'SELECT storedAt FROM visible(memory_block) WHERE id = ?',
);
/** What was said or believed, oldest first. */
export const statementsAmong = stream<Statement, [Audience, ids: IdList]>(
  `SELECT seq, level, text FROM visible(memory_block) WHERE id ${among()} AND (role IN ('user', 'document') OR ${MEMORY_OR_NOTE}) ORDER BY +seq`,
);
/** Memories first, then messages, then episodes. */
export const kindsAmong = rows<Pick<Block, 'id' | 'level' | 'threadId'>, [Audience, ids: IdList]>(
  `SELECT id, level, threadId FROM visible(memory_block) WHERE id ${among()} ORDER BY level = 'episode', level = 'message', seq`,
);

// Proposals

const WRITTEN = 'block_version AS version CROSS JOIN verdict ON verdict.id = version.verdictId';

export const proposalWordings = stream<Worded, [Audience]>(
  `SELECT id, concat_ws(' ', ${wordingIn('change')}, ${wordingIn('edits')}) AS text FROM visible(proposal) -- scans`,
);
/** Those that made, say or aim at any of these blocks, and an import's that were not approved. */
export const proposalsAbout = column<string, [Audience, { ids: IdList; importId: string | null }]>(
  `SELECT proposalId FROM ${WRITTEN} WHERE blockId ${among('@ids')}
   UNION SELECT proposalId FROM proposal_target WHERE blockId ${among('@ids')} AND NOT displaced
   UNION SELECT id FROM visible(proposal) WHERE mergeIntoId ${among('@ids')}
   UNION SELECT id FROM block_claim CROSS JOIN visible(proposal) USING (claim) WHERE blockId ${among('@ids')} AND state != 'approved'
   UNION SELECT id FROM visible(proposal) WHERE batchId = @importId AND state != 'approved'`,
);
export const proposalsRestingOn = column<string, [ids: IdList]>(
  `SELECT DISTINCT +proposalId FROM proposal_source WHERE blockId ${among()}`,
);

export const proposalsAmong = column<string, [Audience, ids: IdList]>(
  `SELECT id FROM visible(proposal) WHERE id ${among()}`,
);

// Undoing an import

/** What the user typed, or reworded in a proposal. */
const IS_USERS = `(proposal.origin = 'user' AND proposal.batchId IS NOT '${PROJECT_MOVE}' OR coalesce(edits ->> '$[0].text' IS NOT change ->> '$.draft.text'
  OR json_array_length(edits) > 1, FALSE) AND edits IS NOT NULL)`;

export const dependantsOf = rows<Pick<Block, 'id' | 'level'> & { sourceIds: string[] }, [Audience, ids: IdList]>(
  `SELECT id, level, (SELECT json_group_array(sourceId) FROM source WHERE blockId = block.id) AS sourceIds
   FROM visible(memory_block) AS block WHERE +level != 'message' AND id IN (SELECT blockId FROM source WHERE sourceId ${among()})`,
  { sourceIds: 'json' },
);
/** Those of an import, and those that rest on any of these blocks. */
export const proposalsFrom = rows<
  Pick<Proposal, 'id' | 'state'> & { isUsers: boolean; sourceIds: string[] },
  [Audience, { ids: IdList; importId: string }]
>(
  `SELECT id, state, ${IS_USERS} AS isUsers,
     (SELECT json_group_array(blockId) FROM proposal_source WHERE proposalId = proposal.id) AS sourceIds
   FROM visible(proposal) AS proposal WHERE id IN (
     SELECT proposalId FROM proposal_source WHERE blockId ${among('@ids')}
     UNION SELECT id FROM visible(proposal) WHERE batchId = @importId)`,
  { isUsers: 'boolean', sourceIds: 'json' },
);
export const touchedByProposals = column<string, [Audience, proposalIds: IdList]>(
  `SELECT DISTINCT block.id FROM verdict CROSS JOIN block_version AS version ON verdict.id = version.verdictId
   CROSS JOIN visible(memory_block) AS block ON block.id = blockId WHERE proposalId ${among()}`,
);

export interface HistoryStep extends Pick<Block, 'text' | 'status' | 'validUntil' | 'verdictId'> {
  blockId: string;
  proposalId: string | null;
  /** Of its verdict. */
  seq: number;
  byUser: boolean;
}

/** Each block's versions, oldest first, without the verdicts that were undone and their undoing. */
export const standingHistories = rows<HistoryStep, [Audience, ids: IdList]>(
  `SELECT blockId, version.text, version.status, version.validUntil, version.verdictId, proposalId,
     coalesce(verdict.seq, 0) AS seq, coalesce(${IS_USERS}, FALSE) AS byUser
   FROM block_version AS version LEFT JOIN verdict ON verdict.id = version.verdictId
   LEFT JOIN visible(proposal) AS proposal ON proposal.id = proposalId
   WHERE blockId ${among()} AND undoneBy IS NULL AND decision IS NOT 'undo' ORDER BY blockId, version.version`,
  { byUser: 'boolean' },
);
/** What superseded a memory, and what superseded those in turn. */
export const heirsOf = column<string, [Audience, id: string]>(
  `WITH RECURSIVE line(id, isHeir) AS (
     SELECT ?, FALSE UNION SELECT fromId, TRUE FROM line CROSS JOIN visible(edge) AS edge ON toId = line.id
     WHERE edge.type = 'supersedes' AND state = 'approved' AND +proposalId IS NULL)
   SELECT id FROM line WHERE isHeir`,
);
export const threadsOfImport = column<string, [importId: string | null]>('SELECT id FROM thread WHERE importId = ?');
export const messagesOfThreads = column<string, [Audience, threadIds: IdList]>(
  `${IDS} WHERE threadId ${among()} AND +level = 'message' AND +importId IS NULL`,
);
/** A conversation that outlives its import is a later import's, if one added to it, or else the user's own. */
export const releaseThreadsOf = write<[importId: string]>(
  `UPDATE thread SET importId = (SELECT max(+importId) FROM memory_block WHERE threadId = thread.id) WHERE importId = ?`,
);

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
