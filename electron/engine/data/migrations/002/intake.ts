import type { Database } from 'better-sqlite3';

const TABLES = `
ALTER TABLE import ADD COLUMN options TEXT NOT NULL DEFAULT '{}';
ALTER TABLE import ADD COLUMN watched INTEGER NOT NULL DEFAULT 0;
ALTER TABLE import ADD COLUMN syncedAt INTEGER;

-- The file that each document came from. "file" and "body" are digests, and "identity" is shared by all its versions.
CREATE TABLE import_note (
  blockId TEXT PRIMARY KEY REFERENCES memory_block (id) ON DELETE CASCADE,
  file TEXT NOT NULL,
  path TEXT,
  identity TEXT NOT NULL,
  body TEXT,
  isPart INTEGER NOT NULL
) STRICT;
CREATE INDEX import_note_by_file ON import_note (file);
CREATE INDEX import_note_by_path ON import_note (path);
CREATE INDEX import_note_by_identity ON import_note (identity);
CREATE INDEX import_note_by_body ON import_note (body);

-- Whether a message still stands in a conversation that has a copy of it. '' is its own, where it stands unless said.
CREATE TABLE import_fork (
  blockId TEXT NOT NULL REFERENCES memory_block (id) ON DELETE CASCADE,
  conversation TEXT NOT NULL,
  stands INTEGER NOT NULL,
  PRIMARY KEY (blockId, conversation)
) STRICT;

-- What an import has taken out of recall and out of the queue, so that undoing it can put that back.
CREATE TABLE import_retirement (
  blockId TEXT PRIMARY KEY REFERENCES memory_block (id) ON DELETE CASCADE,
  importId TEXT NOT NULL REFERENCES import ON DELETE CASCADE
) STRICT;
CREATE INDEX import_retirement_by_import ON import_retirement (importId);
CREATE TABLE import_withdrawal (
  proposalId TEXT PRIMARY KEY REFERENCES proposal (id) ON DELETE CASCADE,
  importId TEXT NOT NULL REFERENCES import ON DELETE CASCADE
) STRICT;
CREATE INDEX import_withdrawal_by_import ON import_withdrawal (importId);

-- A conversation that was held in a folder, under a digest of the name that coding assistants give that folder.
CREATE TABLE import_project (
  slug TEXT PRIMARY KEY,
  threadId TEXT NOT NULL REFERENCES thread ON DELETE CASCADE
) STRICT;
CREATE INDEX import_project_by_thread ON import_project (threadId);

-- Each file of a watched folder as it was last read. With no version, it has been deleted.
CREATE TABLE watched_file (
  importId TEXT NOT NULL REFERENCES import ON DELETE CASCADE,
  file TEXT NOT NULL,
  version TEXT,
  threadIds TEXT NOT NULL,
  PRIMARY KEY (importId, file)
) STRICT;

-- Room for the words of a whole batch, which FTS5 would otherwise write as several segments.
INSERT INTO term_index (term_index, rank) VALUES ('hashsize', 8000000);
DROP TRIGGER queue_terms;
CREATE TRIGGER queue_terms AFTER INSERT ON block_terms WHEN NOT recall_words_in_bulk() BEGIN
  INSERT INTO term_tail VALUES (new.seq);
END;
`;

export function keepImportsInStep(db: Database): void {
  db.exec(TABLES);
}
