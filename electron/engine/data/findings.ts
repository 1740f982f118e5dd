import { MEMORY } from './conditions.ts';
import { column, row, write } from './query.ts';
import type { Audience } from './visibility.ts';

export const findingOn = row<{ mayConflict: number; afterVerdict: number }, [proposalId: string]>(
  'SELECT mayConflict, afterVerdict FROM proposal_finding WHERE proposalId = ?',
);
/** What one model has doubted, another cannot clear. */
export const recordFinding = write<[{ id: string; mayConflict: boolean; standing: boolean }]>(
  `INSERT INTO proposal_finding VALUES (@id, @mayConflict, @standing, coalesce((SELECT max(seq) FROM verdict), 0))
   ON CONFLICT DO UPDATE SET mayConflict = mayConflict OR @mayConflict, standing = standing OR @standing,
     afterVerdict = excluded.afterVerdict`,
);

const APPROVALS = `SELECT 1 FROM block_version CROSS JOIN verdict ON verdict.id = block_version.verdictId`;
const STANDS = `blockId = block.id AND decision = 'approve' AND undoneBy IS NULL`;

/** The texts of the memories that the user has approved or reworded since a verdict, newest first. */
export const approvedByUserAfter = column<string, [Audience, verdictSeq: number, limit: number]>(
  `SELECT text FROM visible(memory_block) AS block
   WHERE ${MEMORY} AND EXISTS (${APPROVALS} WHERE ${STANDS} AND verdict."by" = 'user' AND +verdict.seq > ?) ORDER BY +seq DESC LIMIT ?`,
);

/** The memories that the extractor took for a constraint, an allergy or a standing preference. */
export const judgedStanding = column<string, [Audience]>(
  `SELECT id FROM visible(memory_block) AS block WHERE ${MEMORY} AND EXISTS (
     ${APPROVALS} CROSS JOIN proposal_finding AS finding ON finding.proposalId = verdict.proposalId WHERE ${STANDS} AND finding.standing)`,
);
