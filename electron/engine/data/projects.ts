import type { Project } from '#shared/api/projects.ts';
import type { Block } from '#shared/memory.ts';
import { BLOCKS } from './conditions.ts';
import { column, exists, rows, value, write } from './query.ts';
import { TABLES } from './registry.ts';
import type { WithStore } from './store.ts';
import type { Audience } from './visibility.ts';

/** A memory that is no longer believed keeps no project alive. */
const IN_USE = `(tier = 'stm' OR +status = 'active')`;

export const hasBlocksIn = exists<[Audience, scope: string]>(
  `SELECT 1 FROM visible(memory_block) WHERE scope = ? AND ${IN_USE}`,
);
/** It steps from name to name in the index, so that a million messages cost no more than ten. */
export const scopesInUse = column<string, [Audience]>(
  `WITH RECURSIVE step(name) AS (
     SELECT '' UNION ALL
     SELECT (SELECT scope FROM visible(memory_block) WHERE scope > name ORDER BY scope LIMIT 1) FROM step WHERE name IS NOT NULL)
   SELECT name FROM step WHERE EXISTS (SELECT 1 FROM visible(memory_block) WHERE scope = name AND ${IN_USE})
   UNION SELECT scope FROM thread WHERE scope IS NOT NULL AND NOT incognito
   UNION SELECT scope FROM instruction_line
   UNION SELECT scope FROM reminder WHERE scope IS NOT NULL AND state = 'open'
   UNION SELECT scope FROM project_root -- scans`,
);

export const scopeOfRoot = value<string, [root: string]>('SELECT scope FROM project_root WHERE root = ?');
export const scopeOfOrigin = value<string, [origin: string | null]>('SELECT scope FROM project_root WHERE origin = ?');
export const repositoriesOf = column<string, [scope: string]>(
  'SELECT root FROM project_root WHERE scope = ? ORDER BY root',
);
export const claimRoot = write<[root: string, scope: string, origin: string | null]>(
  'INSERT OR IGNORE INTO project_root VALUES (?, ?, ?)',
);
export const scopeFormerly = value<string, [key: string]>('SELECT scope FROM project_alias WHERE former = ?');
export const addAlias = write<[key: string, scope: string]>('INSERT OR REPLACE INTO project_alias VALUES (?, ?)');

export const projectSizes = rows<Omit<Project, 'folders'>, [Audience]>(
  `SELECT scope AS name, total(tier = 'ltm') AS memories, count(DISTINCT threadId) AS conversations, max(createdAt) AS activeAt
   FROM visible(memory_block) WHERE scope IS NOT NULL AND status = 'active' GROUP BY scope -- scans`,
);

// Moving a project

export const longTermIn = rows<Block, [Audience, scope: string]>(
  `${BLOCKS} WHERE scope = ? AND +tier = 'ltm' ORDER BY seq`,
);
export const pendingAbout = column<string, [Audience, scope: string]>(
  `SELECT id FROM visible(proposal) AS proposal WHERE state = 'pending' AND EXISTS (
     SELECT 1 FROM proposal_target CROSS JOIN visible(memory_block) AS block ON block.id = blockId
     WHERE proposalId = proposal.id AND block.scope = ?)`,
);

type Move = [{ from: string; to: string }];

const MOVES = [
  write<Move>(`UPDATE memory_block SET scope = @to WHERE scope = @from AND +tier = 'stm'`),
  // A rejection moves too, or what was turned down would be proposed again under the new name.
  write<Move>(
    `UPDATE proposal SET change = json_set(change, '$.draft.scope', @to)
     WHERE (state IN ('pending', 'rejected') OR kind = 'loop') AND change ->> '$.draft.scope' = @from -- scans`,
  ),
  write<Move>(
    `UPDATE proposal SET edits = (
       SELECT json_group_array(json(iif(value ->> 'scope' = @from, json_set(value, '$.scope', @to), value))) FROM json_each(edits))
     WHERE (state = 'pending' OR kind = 'loop') AND edits IS NOT NULL -- scans`,
  ),
  write<Move>(`UPDATE advice SET edit = json_set(edit, '$.scope', @to) WHERE edit ->> 'scope' = @from -- scans`),
];

/** All that names a project and is neither long-term memory nor its history. */
export function moveAllButMemories(ctx: WithStore, ...move: Move): void {
  for (const update of MOVES) update(ctx, ...move);
  for (const [name, { text }] of Object.entries(TABLES))
    if (text?.scope && name !== 'memory_block' && name !== 'block_version')
      write<Move>(`UPDATE OR REPLACE "${name}" SET scope = @to WHERE scope = @from -- scans`)(ctx, ...move);
}

/** The batch of the verdicts that move a project's memories with it. They are no work of the user's on any one memory. */
export const PROJECT_MOVE = 'project-move';
