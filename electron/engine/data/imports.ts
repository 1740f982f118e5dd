import type { Failure } from '#shared/errors.ts';
import type { Instant } from '#shared/time.ts';
import { column, exists, row, rows, value, write } from './query.ts';
import type { Audience } from './visibility.ts';

export interface ImportRow {
  id: string;
  paths: string[];
  scope: string | null;
  startedAt: Instant;
  refusal: Failure | null;
  /** Its counts so far, as JSON. */
  tally: string;
}

const ENCODINGS = { paths: 'json', refusal: 'json' } as const;

export const findImport = row<ImportRow, [id: string]>('SELECT * FROM import WHERE id = ?', ENCODINGS);
/** Newest first. */
export const allImports = rows<ImportRow>('SELECT * FROM import ORDER BY rowid DESC', ENCODINGS);
export const importsOf = rows<ImportRow, [paths: string[], scope: string | null]>(
  'SELECT * FROM import WHERE paths = ? AND scope IS ?',
  ENCODINGS,
);
export const beginImport = write<[Omit<ImportRow, 'refusal'>]>(
  'INSERT INTO import VALUES (@id, @paths, @scope, @startedAt, NULL, @tally) ON CONFLICT DO UPDATE SET refusal = NULL',
);
export const saveTally = write<[{ id: string; tally: object }]>('UPDATE import SET tally = @tally WHERE id = @id');
export const saveRefusal = write<[{ id: string; refusal: Failure }]>(
  'UPDATE import SET refusal = @refusal WHERE id = @id',
);
export const importHoldsAnything = exists<[Audience, id: string]>(
  'SELECT 1 FROM visible(memory_block) WHERE importId = ?',
);
export const blocksOfImport = column<string, [Audience, id: string]>(
  'SELECT id FROM visible(memory_block) WHERE importId = ? ORDER BY seq',
);
export const pathsBeingImported = column<string>(
  `SELECT path.value FROM import CROSS JOIN thread ON job = 'import' AND subjectId = import.id, json_each(paths) AS path
   WHERE state IN ('queued', 'running', 'suspended')`,
);

// A digest of everything that has been imported

/** Before the key of a note or a message as such, whatever its wording or its place in the file. */
export const IDENTITY = 'identity:';

/** A key is `released` when its import has been undone, and `held` while its block is in the store. */
export const keyState = row<{ released: boolean; held: boolean }, [Audience, key: string]>(
  `SELECT released, EXISTS (SELECT 1 FROM visible(memory_block) WHERE seq = blockSeq) AS held FROM import_key WHERE key = ?`,
  { released: 'boolean', held: 'boolean' },
);
export const recordKey = write<[key: string, blockSeq: number]>(
  'INSERT OR REPLACE INTO import_key (key, blockSeq) VALUES (?, ?)',
);
/**
 * Lets an import's content come in again, except what the user has forgotten or rejected. A rejection is of one
 * wording, so the note may come in again once it has been edited.
 */
export const releaseKeys = write<[importId: string]>(
  `UPDATE import_key SET released = 1 FROM memory_block AS block
   WHERE block.importId = ? AND blockSeq = block.seq AND (key GLOB '${IDENTITY}*' OR NOT (role = 'document' AND EXISTS (
     SELECT 1 FROM proposal_source CROSS JOIN proposal ON proposal.id = proposalId
     WHERE blockId = block.id AND state = 'rejected')))`,
);
export const threadOfMessage = value<string, [Audience, key: string]>(
  'SELECT threadId FROM import_key CROSS JOIN visible(memory_block) ON seq = blockSeq WHERE key = ?',
);
export const threadOfConversation = value<string, [key: string]>(
  'SELECT threadId FROM import_conversation WHERE key = ?',
);
export const recordConversation = write<[key: string, threadId: string]>(
  'INSERT OR IGNORE INTO import_conversation VALUES (?, ?)',
);

// What imported memories go by, and the links between them

export const recordName = write<[name: string, proposalId: string]>('INSERT OR IGNORE INTO import_name VALUES (?, ?)');
/** Newest first. */
export const proposalsGoingBy = column<string, [name: string | undefined]>(
  'SELECT proposalId FROM import_name WHERE name = ? ORDER BY rowid DESC',
);
export const awaitLink = write<[proposalId: string, name: string]>('INSERT OR IGNORE INTO import_link VALUES (?, ?)');
export const dropAwaitedLink = write<[proposalId: string, name: string]>(
  'DELETE FROM import_link WHERE proposalId = ? AND name = ?',
);
export const linksWithTargets = rows<{ fromId: string; toId: string; name: string }, [limit: number]>(
  `SELECT link.proposalId AS fromId, target.proposalId AS toId, name, max(target.rowid)
   FROM import_link AS link CROSS JOIN import_name AS target USING (name) GROUP BY link.proposalId, name LIMIT ? -- scans`,
);
