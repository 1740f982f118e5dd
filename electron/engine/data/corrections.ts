import type { Block } from '#shared/memory.ts';
import type { ProposalState } from '#shared/proposal.ts';
import { BLOCKS, SUPERSEDED } from './conditions.ts';
import { PROJECT_MOVE } from './projects.ts';
import { column, exists, insert, row, rows, value, write } from './query.ts';
import type { Audience } from './visibility.ts';

// What has become of the claims in a message

/** A message, or an episode with all that is under it. */
const SAID = `WITH RECURSIVE said (id) AS (
  SELECT +@id
  UNION SELECT sourceId FROM said CROSS JOIN visible(memory_block) USING (id) CROSS JOIN source ON blockId = id
  WHERE level = 'episode')`;

/** False for most messages, which spares asking each question below. */
export const gaveRiseToAnything = exists<[Audience, { id: string }]>(
  `SELECT 1 FROM source CROSS JOIN visible(memory_block) AS block ON block.id = blockId
   WHERE sourceId = @id AND +block.verdictId IS NOT NULL
   UNION ALL SELECT 1 FROM proposal_source WHERE blockId = @id
   UNION ALL SELECT 1 FROM answer, json_each(proposalIds) WHERE messageId = @id
   UNION ALL SELECT 1 FROM corrected_words WHERE blockId = @id`,
);

export interface Drawn extends Block {
  quote: string | null;
  /** What was made of the quote at the time. */
  wording: string | null;
}

/** The memories that were drawn from a message or an episode. */
export const memoriesDrawnFrom = rows<Drawn, [Audience, { id: string }]>(
  `${SAID} SELECT block.*, source.quote, coalesce(
     (SELECT change ->> '$.draft.text' FROM verdict CROSS JOIN visible(proposal) AS proposal ON proposal.id = proposalId
      WHERE verdict.id = source.verdictId AND coalesce(json_array_length(edits), 1) = 1),
     (SELECT old.text FROM block_version AS old WHERE old.blockId = block.id AND old.at <= message.storedAt
      ORDER BY old.version DESC LIMIT 1)) AS wording
   FROM said CROSS JOIN visible(memory_block) AS message ON message.id = said.id CROSS JOIN source ON sourceId = said.id
   CROSS JOIN visible(memory_block) AS block ON block.id = source.blockId WHERE block.verdictId IS NOT NULL`,
);

const IS_BELIEVED = `EXISTS (SELECT 1 FROM block_claim CROSS JOIN visible(memory_block) AS same ON same.id = block_claim.blockId
  WHERE block_claim.claim = proposal.claim AND +same.tier = 'ltm' AND +same.status = 'active')`;

/** The claims that never became memories: they were rejected, or corrected while they waited. */
export const claimsTurnedDown = rows<{ quote: string | null; state: ProposalState }, [Audience, { id: string }]>(
  `${SAID}, made (proposalId, quote) AS (
     SELECT proposalId, quote FROM said CROSS JOIN proposal_source ON blockId = said.id
     UNION SELECT value, NULL FROM answer, json_each(proposalIds) WHERE messageId = @id)
   SELECT quote, state FROM made CROSS JOIN visible(proposal) AS proposal ON proposal.id = made.proposalId
   WHERE kind IN ('create', 'revise') AND (+state = 'rejected' OR (+state != 'approved' AND ${SUPERSEDED})) AND NOT ${IS_BELIEVED}`,
);

interface CorrectedWords {
  blockId: string;
  start: number;
  length: number;
}

export const insertCorrectedWords = write<[CorrectedWords & { proposalId: string }]>(
  'INSERT OR REPLACE INTO corrected_words VALUES (@proposalId, @blockId, @start, @length)',
);
export const wordsCorrectedIn = rows<CorrectedWords & { text: string }, [Audience, { id: string }]>(
  `${SAID} SELECT blockId, start, length, message.text FROM said CROSS JOIN corrected_words ON blockId = said.id
   CROSS JOIN visible(memory_block) AS message ON message.id = said.id
   CROSS JOIN visible(proposal) AS proposal ON proposal.id = proposalId WHERE +state IN ('pending', 'approved')`,
);

const VERDICTS_ON_IT = `SELECT 1 FROM block_version AS made CROSS JOIN verdict ON verdict.id = made.verdictId
  CROSS JOIN visible(proposal) AS giver ON giver.id = verdict.proposalId WHERE decision = 'approve' AND undoneBy IS NULL`;

/** A promotion may reword a memory too, and corrects nothing. */
export const wasRevised = exists<[Audience, id: string]>(
  `${VERDICTS_ON_IT} AND made.blockId = ? AND (giver.kind = 'revise' OR giver.edits IS NOT NULL)`,
);
export const wordingAt = value<string, [Audience, id: string, at: number]>(
  `SELECT old.text FROM visible(memory_block) AS block CROSS JOIN block_version AS old ON blockId = block.id
   WHERE block.id = ? AND (old.at <= ? OR old.version = 1) ORDER BY old.version DESC LIMIT 1`,
);
export const successorOf = row<Block, [Audience, id: string]>(
  `${BLOCKS} WHERE id = (SELECT fromId FROM visible(edge) WHERE toId = ? AND type = 'supersedes' AND state = 'approved' ORDER BY id DESC LIMIT 1)`,
);

// Memories that rest on a corrected one

/** All the current memories that come of one, or of those that were merged into it, however indirectly. */
export const memoriesDerivedFrom = rows<Block, [Audience, { id: string }]>(
  `WITH RECURSIVE part (id) AS (
     SELECT @id
     UNION SELECT toId FROM part CROSS JOIN visible(edge) AS edge ON fromId = part.id
     CROSS JOIN visible(memory_block) AS old ON old.id = toId
     WHERE edge.type = 'supersedes' AND state = 'approved' AND +old.status = 'superseded' AND old.validUntil IS NULL
   ), derived (id) AS (
     SELECT id FROM part UNION SELECT blockId FROM derived CROSS JOIN source ON sourceId = derived.id)
   ${BLOCKS} WHERE id IN derived AND id != @id AND +tier = 'ltm' AND +status = 'active' ORDER BY +seq`,
);

export interface Doubt {
  blockId: string;
  verdictId: string;
  proposalId: string | null;
  version: number;
}

export const insertDoubt = insert<Doubt>('doubt');
export const doubtsRaisedBy = rows<Doubt, [verdictId: string]>('SELECT * FROM doubt WHERE verdictId = ? ORDER BY seq');
export const lastDoubtOn = row<Doubt, [blockId: string]>(
  'SELECT * FROM doubt WHERE blockId = ? ORDER BY seq DESC LIMIT 1',
);
export const dropDoubts = write<[verdictId: string]>('DELETE FROM doubt WHERE verdictId = ?');
/** The undoings of a proposal's verdicts that left something in doubt. */
export const undoingsWithDoubts = column<string, [proposalId: string]>(
  `SELECT id FROM verdict WHERE proposalId = ? AND decision = 'undo' AND EXISTS (SELECT 1 FROM doubt WHERE verdictId = verdict.id)`,
);

/** A memory's last doubt stands until the memory is revised, or its revision is rejected, which says that it holds. */
const OPEN_DOUBTS = `SELECT block.id FROM doubt CROSS JOIN visible(memory_block) AS block ON block.id = doubt.blockId
  WHERE doubt.seq = (SELECT max(seq) FROM doubt AS other WHERE other.blockId = doubt.blockId)
    AND NOT EXISTS (SELECT 1 FROM verdict WHERE verdict.proposalId = doubt.proposalId AND decision = 'reject' AND undoneBy IS NULL)
    AND NOT EXISTS (${VERDICTS_ON_IT} AND made.blockId = doubt.blockId AND made.version > doubt.version AND giver.kind = 'revise' AND giver.batchId IS NOT '${PROJECT_MOVE}')`;

export const idsInDoubt = column<string, [Audience]>(OPEN_DOUBTS);
export const isInDoubt = exists<[Audience, id: string]>(`${OPEN_DOUBTS} AND doubt.blockId = ?`);
