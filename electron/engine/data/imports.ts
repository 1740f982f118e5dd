import type { ReadOptions } from '#shared/api/imports.ts';
import { type Failure, ReverieError } from '#shared/errors.ts';
import type { Block } from '#shared/memory.ts';
import type { Instant } from '#shared/time.ts';
import { column, exists, row, rows, value, write } from './query.ts';
import type { WithStore } from './store.ts';
import type { Audience } from './visibility.ts';

export interface ImportRow {
  id: string;
  paths: string[];
  scope: string | null;
  options: ReadOptions;
  /** Its folders are read again whenever something in them changes. */
  watched: boolean;
  startedAt: Instant;
  /** When they were last read to the end. */
  syncedAt: Instant | null;
  refusal: Failure | null;
  /** Its counts so far, as JSON. */
  tally: string;
}

const ENCODINGS = { paths: 'json', options: 'json', watched: 'boolean', refusal: 'json' } as const;

export const findImport = row<ImportRow, [id: string]>('SELECT * FROM import WHERE id = ?', ENCODINGS);

export function getImportRow(ctx: WithStore, id: string): ImportRow {
  const found = findImport(ctx, id);
  if (!found) throw new ReverieError('not-found', 'There is no such import. It may have been undone.');
  return found;
}

/** Newest first. */
export const allImports = rows<ImportRow>('SELECT * FROM import ORDER BY rowid DESC', ENCODINGS);
export const importsOf = rows<ImportRow, [paths: string[]]>('SELECT * FROM import WHERE paths = ?', ENCODINGS);
export const beginImport = write<[Omit<ImportRow, 'refusal' | 'syncedAt'>]>(
  `INSERT INTO import (id, paths, scope, options, watched, startedAt, tally)
   VALUES (@id, @paths, @scope, @options, @watched, @startedAt, @tally)
   ON CONFLICT DO UPDATE SET refusal = NULL, scope = @scope, options = @options`,
);
export const saveTally = write<[{ id: string; tally: object }]>('UPDATE import SET tally = @tally WHERE id = @id');
export const saveRefusal = write<[{ id: string; refusal: Failure | null }]>(
  'UPDATE import SET refusal = @refusal WHERE id = @id',
);
export const importHoldsAnything = exists<[Audience, { id: string }]>(
  `SELECT 1 FROM visible(memory_block) WHERE importId = @id UNION ALL SELECT 1 FROM import_retirement WHERE importId = @id`,
);
export const blocksOfImport = column<string, [Audience, id: string]>(
  'SELECT id FROM visible(memory_block) WHERE importId = ? ORDER BY seq',
);
export const pathsBeingImported = column<string>(
  `SELECT path.value FROM import CROSS JOIN thread ON job = 'import' AND subjectId = import.id, json_each(paths) AS path
   WHERE state IN ('queued', 'running', 'suspended')`,
);

// Watched folders

export const watchedImports = rows<ImportRow>('SELECT * FROM import WHERE watched ORDER BY rowid', ENCODINGS);
export const endWatch = write<[id: string]>('UPDATE import SET watched = 0, syncedAt = NULL WHERE id = ?');
export const markSynced = write<[at: Instant, id: string]>('UPDATE import SET syncedAt = ? WHERE id = ?');

export interface WatchedFile {
  /** A digest of its path. */
  file: string;
  /** Null once it has been deleted. */
  version: string | null;
  /** The conversations in it. */
  threadIds: string[];
}

export const watchedFiles = rows<WatchedFile, [importId: string]>(
  'SELECT file, version, threadIds FROM watched_file WHERE importId = ?',
  { threadIds: 'json' },
);
export const saveWatchedFile = write<[WatchedFile & { importId: string }]>(
  'INSERT OR REPLACE INTO watched_file VALUES (@importId, @file, @version, @threadIds)',
);
export const dropWatchedFile = write<[importId: string, file: string]>(
  'DELETE FROM watched_file WHERE importId = ? AND file = ?',
);
export const dropWatchedFiles = write<[importId: string]>('DELETE FROM watched_file WHERE importId = ?');
/** Makes each look changed, so that it is read again. */
export const outdateWatchedFiles = write<[importId: string]>(
  `UPDATE watched_file SET version = '' WHERE importId = ? AND version IS NOT NULL`,
);

// A digest of everything that has been imported

/** Before the key of a note or a message as such, whatever its wording or its place in the file. */
export const IDENTITY = 'identity:';

/** A key is `released` when its import has been undone, and `held` while its block is in the store. */
export const keyState = row<{ released: boolean; held: boolean }, [Audience, key: string]>(
  `SELECT released, EXISTS (SELECT 1 FROM visible(memory_block) WHERE seq = blockSeq) AS held FROM import_key WHERE key = ?`,
  { released: 'boolean', held: 'boolean' },
);
/** The block that a key stands for. Its fields are null once it has gone. */
export interface Keyed extends Pick<Block, 'seq' | 'threadId' | 'role'> {
  key: string;
  id: string | null;
  status: Block['status'] | null;
  bytes: number | null;
}

/** Those of the keys that have been imported, even if their blocks have been forgotten or rejected since. */
export const knownAmong = rows<Keyed, [Audience, keys: string[]]>(
  `SELECT known.key, blockSeq AS seq, block.id, threadId, role, status, octet_length(text) AS bytes
   FROM json_each(?) CROSS JOIN import_key AS known ON known.key = value
   LEFT JOIN visible(memory_block) AS block ON block.seq = blockSeq WHERE block.id IS NOT NULL OR NOT released`,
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

export const recordProject = write<[slug: string, threadId: string]>(
  'INSERT OR IGNORE INTO import_project VALUES (?, ?)',
);
export const scopeOfProject = value<string, [slug: string]>(
  'SELECT scope FROM import_project CROSS JOIN thread ON id = threadId WHERE slug = ?',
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
