import type { Block, Level, Tier } from '#shared/memory.ts';
import type { Draft, ProposalOrigin } from '#shared/proposal.ts';
import type { Instant } from '#shared/time.ts';
import { BLOCKS, MEMORY, SUPERSEDED } from './conditions.ts';
import { column, folded, row, rows, write } from './query.ts';
import type { Audience } from './visibility.ts';

export type Candidate = Pick<
  Block,
  | 'id'
  | 'seq'
  | 'level'
  | 'type'
  | 'scope'
  | 'madeBy'
  | 'verdictId'
  | 'text'
  | 'createdAt'
  | 'utcOffset'
  | 'validFrom'
  | 'validUntil'
>;

/** "From September I live in Berlin" leaves the old home true until then. */
const GIVES_WAY_LATER = `level IN ('knowledge', 'core') AND tier = 'ltm' AND status = 'superseded' AND EXISTS (
  SELECT 1 FROM visible(edge) AS edge CROSS JOIN visible(memory_block) AS heir ON heir.id = fromId
  WHERE toId = block.id AND +edge.type = 'supersedes' AND +edge.state = 'approved' AND +heir.validFrom > @now)`;

/** What holds now, everywhere or in one project. A chat in no project may read them all, but stands on none of them. */
export const memoriesHolding = rows<Candidate, [Audience, { scope: string | null; now: Instant; limit: number }]>(
  `SELECT id, seq, level, type, scope, madeBy, verdictId, text, createdAt, utcOffset, validFrom, validUntil
   FROM visible(memory_block) AS block WHERE (${MEMORY} OR ${GIVES_WAY_LATER}) AND (+scope IS NULL OR +scope = @scope) AND coalesce(validUntil > @now, TRUE)
   ORDER BY level = 'core' DESC, type = 'preference' DESC, seq DESC LIMIT @limit`,
);

// What awaits review

export interface Awaiting {
  id: string;
  kind: 'create' | 'revise' | 'prune';
  origin: ProposalOrigin;
  isPrivate: 0 | 1;
  /** The user's edit, where there is one. */
  drafts: Draft[];
  targetId: string | null;
  sourceId: string;
  sourceScope: string | null;
}

/** Newest first, and those that the user asked for before the rest. One that rests on a corrected memory is left out. */
export const statementsAwaiting = rows<Awaiting, [Audience, limit: number]>(
  `SELECT *, (SELECT scope FROM visible(memory_block) AS said WHERE said.id = sourceId) AS sourceScope FROM (
     SELECT id, seq, kind, origin, id IN (SELECT id FROM private) AS isPrivate,
       coalesce(edits, json_array(change -> '$.draft')) AS drafts, change ->> '$.targetId' AS targetId,
       (SELECT said.id FROM proposal_source CROSS JOIN visible(memory_block) AS said ON said.id = blockId
        WHERE proposalId = proposal.id ORDER BY proposal_source.rowid DESC LIMIT 1) AS sourceId
     FROM visible(proposal) AS proposal WHERE state = 'pending' AND (kind IN ('create', 'revise') OR (kind = 'prune' AND origin = 'asked'))
       AND NOT ${SUPERSEDED}
       AND NOT EXISTS (SELECT 1 FROM proposal_source CROSS JOIN visible(memory_block) AS basis ON basis.id = blockId
         WHERE proposalId = proposal.id AND +basis.tier = 'ltm' AND (+basis.status != 'active' OR NOT instr(basis.text, quote))))
   WHERE sourceId IS NOT NULL ORDER BY origin = 'asked' DESC, seq DESC LIMIT ?`,
  { drafts: 'json' },
);

// Looking back without a cue

export interface Stretch {
  from: Instant;
  until: Instant;
  /** One project's alone; null for all that the audience may read. */
  project: string | null;
}

const IN_STRETCH = `block.createdAt >= @from AND block.createdAt < @until AND (@project IS NULL OR ${folded('block.scope')} = fold(@project))`;
const SAID_BY_USER = `${BLOCKS} WHERE level = 'message' AND +status = 'active' AND role = 'user' AND ${IN_STRETCH.replaceAll('block.createdAt', '+block.createdAt')}`;

/** Newest first: those in which the audience may read something that the user said then. */
export const conversationsIn = rows<
  { id: string; title: string },
  [
    Audience,
    Stretch & { besides: string | null; ownOnly: boolean; scope: string | null; importedSince: Instant; limit: number },
  ]
>(
  `SELECT id, title FROM visible(thread) AS thread WHERE kind = 'conversation' AND updatedAt >= @from AND +createdAt < @until AND NOT incognito
     AND (NOT @ownOnly OR thread.scope IS NULL OR thread.scope = @scope)
     AND id IS NOT @besides AND (origin != 'import' OR updatedAt >= @importedSince)
     AND (@project IS NULL OR ${folded('thread.scope')} = fold(@project))
     AND EXISTS (${SAID_BY_USER} AND threadId = thread.id)
   ORDER BY updatedAt DESC, createdAt DESC LIMIT @limit`,
);
export const firstSaidIn = row<Block, [Audience, Stretch & { threadId: string }]>(
  `${SAID_BY_USER} AND threadId = @threadId ORDER BY position LIMIT 1`,
);
export const lastSaidIn = row<Block, [Audience, Stretch & { threadId: string }]>(
  `${SAID_BY_USER} AND threadId = @threadId ORDER BY position DESC LIMIT 1`,
);

/** Newest first. A speaker is a role, or part of a name. */
export const blocksIn = rows<
  Block,
  [Audience, Stretch & { level: Level; tier: Tier; speaker: string | null; limit: number }]
>(
  `${BLOCKS} WHERE level = @level AND tier = @tier AND status = 'active' AND ${IN_STRETCH}
     AND (@speaker IS NULL OR role = fold(@speaker) OR instr(${folded('speaker')}, fold(@speaker)))
   ORDER BY createdAt DESC LIMIT @limit`,
);

// A project's instructions

export const instructionLines = column<string, [scope: string | null]>(
  'SELECT text FROM instruction_line WHERE scope = ? ORDER BY rowid',
);
export const scopesWithInstructions = column<string>('SELECT DISTINCT scope FROM instruction_line ORDER BY scope');
export const dropInstructions = write<[scope: string]>('DELETE FROM instruction_line WHERE scope = ?');
export const addInstructionLines = write<[scope: string, lines: readonly string[]]>(
  'INSERT INTO instruction_line SELECT ?, value FROM json_each(?)',
);
