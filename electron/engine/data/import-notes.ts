import type { Block } from '#shared/memory.ts';
import { row, rows, write } from './query.ts';
import type { Audience } from './visibility.ts';

/** Where a document came from. `file` and `body` are digests. */
export interface NoteOrigin {
  id: string;
  file: string;
  path: string | null;
  /** What all its versions are proposed under. */
  identity: string;
  body: string | null;
  /** It is one line of a note. */
  isPart: boolean;
}

export type StoredNote = NoteOrigin & Pick<Block, 'seq' | 'status' | 'speaker' | 'text'>;

const NOTES = `SELECT id, file, path, identity, body, isPart, seq, status, speaker, text
  FROM import_note CROSS JOIN visible(memory_block) ON id = blockId`;
const ENCODINGS = { isPart: 'boolean' } as const;

/** With the versions that have been replaced. Newest first. */
export const notesOfFile = rows<StoredNote, [Audience, file: string]>(
  `${NOTES} WHERE file = ? ORDER BY seq DESC`,
  ENCODINGS,
);
export const notesLike = rows<StoredNote, [Audience, Record<'id' | 'identity' | 'body', string | null | undefined>]>(
  `${NOTES} WHERE NOT isPart AND (blockId = @id OR identity = @identity OR body = @body) ORDER BY seq DESC`,
  ENCODINGS,
);
export const notesUnder = rows<Pick<NoteOrigin, 'id' | 'file'>, [Audience, { folder: string }]>(
  `SELECT id, file FROM import_note CROSS JOIN visible(memory_block) ON id = blockId
   WHERE path > @folder || '/' AND path < @folder || '0' AND NOT isPart AND body IS NOT NULL AND +status = 'active'`,
);
/** The document under a key, if its file is not on record. */
export const untrackedDocument = row<Block, [Audience, key: string]>(
  `SELECT block.* FROM import_key CROSS JOIN visible(memory_block) AS block ON seq = blockSeq
   WHERE key = ? AND status = 'active' AND NOT EXISTS (SELECT 1 FROM import_note WHERE blockId = id)`,
);
/** Version 0.1 kept no files on record, but stored a note's observations after it, under its name and its date. */
export const untrackedParts = rows<Block, [Audience, Pick<Block, 'threadId' | 'position' | 'speaker' | 'createdAt'>]>(
  `SELECT * FROM visible(memory_block) WHERE threadId = @threadId AND level = 'message' AND position > @position
     AND speaker = @speaker AND +createdAt = @createdAt AND +status = 'active'
     AND NOT EXISTS (SELECT 1 FROM import_note WHERE blockId = id)`,
);
export const trackNote = write<[NoteOrigin]>(
  'INSERT OR IGNORE INTO import_note VALUES (@id, @file, @path, @identity, @body, @isPart)',
);
export const moveNotes = write<[{ from: string; file: string; path: string }]>(
  'UPDATE import_note SET file = @file, path = @path WHERE file = @from',
);
export const untrackNotes = write<[file: string]>('DELETE FROM import_note WHERE file = ?');
