import type { Block } from '#shared/memory.ts';
import { BLOCKS } from './conditions.ts';
import type { Worded } from './proposals.ts';
import { among, amount, column, type IdList, rows, stream, value } from './query.ts';
import { wordingIn } from './registry.ts';
import type { Audience } from './visibility.ts';

// How far a forgetting reaches. What it then does is in erasing.ts.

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
export const answersAmong = column<string, [Audience, ids: IdList]>(
  `${IDS} WHERE id ${among()} AND role = 'assistant'`,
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
