import type { Block } from '#shared/memory.ts';
import type { Proposal } from '#shared/proposal.ts';
import { PROJECT_MOVE } from './projects.ts';
import { among, column, type IdList, rows, write } from './query.ts';
import type { Audience } from './visibility.ts';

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
  `SELECT id FROM visible(memory_block) WHERE threadId ${among()} AND +level = 'message' AND +importId IS NULL`,
);
/** A conversation that outlives its import is a later import's, if one added to it, or else the user's own. */
export const releaseThreadsOf = write<[importId: string]>(
  `UPDATE thread SET importId = (SELECT max(+importId) FROM memory_block WHERE threadId = thread.id) WHERE importId = ?`,
);
