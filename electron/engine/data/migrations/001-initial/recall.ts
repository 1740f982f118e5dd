/** The `recall_…` functions are registered by the recall feature when the store is opened. */
export const recall = `
-- A block's text as search terms. It is kept, so that a delete removes exactly what was indexed.
CREATE TABLE block_terms (seq INTEGER PRIMARY KEY, terms TEXT NOT NULL) STRICT;

-- FTS5 writes a segment for each statement that a trigger runs in, so the newest few blocks wait here, to go in
-- together. A search reads them as well.
CREATE TABLE term_tail (seq INTEGER PRIMARY KEY) STRICT;
CREATE VIEW indexed_terms AS SELECT seq, terms FROM block_terms WHERE seq NOT IN term_tail;
CREATE VIRTUAL TABLE term_index USING fts5 (
  terms, content = indexed_terms, content_rowid = seq, detail = none, columnsize = 0,
  tokenize = "ascii tokenchars '_+#'"
);
INSERT INTO term_index (term_index, rank) VALUES ('secure-delete', 1);
CREATE VIRTUAL TABLE term_count USING fts5vocab (term_index, row);

-- What filters and boosts need, packed to be read in bulk. A change takes a new revision, so that any process can
-- catch up by reading the newest rows. The card of a block that is gone is null.
CREATE TABLE block_card (revision INTEGER PRIMARY KEY AUTOINCREMENT, seq INTEGER NOT NULL UNIQUE, card BLOB) STRICT;

-- The model that made every vector from firstSlot on. Earlier ones are another model's, and wait to be replaced.
CREATE TABLE vector_model (
  firstSlot INTEGER PRIMARY KEY,
  fingerprint TEXT NOT NULL,
  dimensions INTEGER NOT NULL
) STRICT;

-- One row for each chunk, in int8. Its sign bits are a table apart, so that they can be read without it.
CREATE TABLE block_vector (slot INTEGER PRIMARY KEY AUTOINCREMENT, seq INTEGER NOT NULL, vector BLOB NOT NULL) STRICT;
CREATE INDEX vector_by_block ON block_vector (seq);
CREATE TABLE vector_signs (
  slot INTEGER PRIMARY KEY REFERENCES block_vector ON DELETE CASCADE,
  seq INTEGER NOT NULL,
  signs BLOB NOT NULL
) STRICT;

CREATE TABLE embedding_backlog (
  seq INTEGER PRIMARY KEY,
  -- Memories and notes go ahead of conversation.
  urgent INTEGER NOT NULL,
  -- The model works, but not on this text.
  refused INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX backlog_by_urgency ON embedding_backlog (seq) WHERE urgent;

-- What the indexes should hold, for the triggers, the check and the rebuild alike.
CREATE VIEW due_terms AS
SELECT seq, recall_terms(speaker, text) AS terms, level IN ('knowledge', 'core') AS urgent
FROM memory_block WHERE status != 'unlisted';

CREATE VIEW due_card AS
SELECT seq, recall_card(
  seq, level, tier, status, role, scope, speaker, coalesce(validFrom, createdAt), octet_length(text),
  (SELECT seq FROM memory_block
   WHERE block.level = 'message' AND threadId = block.threadId AND level = 'message' AND position < block.position
     AND +status != 'unlisted'
   ORDER BY position DESC LIMIT 1)
) AS card
FROM memory_block AS block WHERE status != 'unlisted';

CREATE TRIGGER queue_terms AFTER INSERT ON block_terms BEGIN
  INSERT INTO term_tail VALUES (new.seq);
END;

CREATE TRIGGER index_terms AFTER INSERT ON term_tail
WHEN (SELECT count(*) FROM term_tail) >= 128 OR (SELECT octet_length(terms) FROM block_terms WHERE seq = new.seq) > 8000
BEGIN
  INSERT INTO term_index (rowid, terms) SELECT seq, terms FROM term_tail CROSS JOIN block_terms USING (seq);
  DELETE FROM term_tail;
END;

CREATE TRIGGER unindex_terms AFTER DELETE ON block_terms BEGIN
  INSERT INTO term_index (term_index, rowid, terms) SELECT 'delete', old.seq, old.terms WHERE old.seq NOT IN term_tail;
  DELETE FROM term_tail WHERE seq = old.seq;
END;

-- With VALUES, since INSERT ... SELECT would make a temporary table for each block.
CREATE TRIGGER index_new_block AFTER INSERT ON memory_block WHEN new.status != 'unlisted' AND NOT recall_in_bulk()
BEGIN
  INSERT INTO block_terms VALUES (new.seq, (SELECT terms FROM due_terms WHERE seq = new.seq));
  INSERT OR REPLACE INTO block_card (seq, card) VALUES (new.seq, (SELECT card FROM due_card WHERE seq = new.seq));
  INSERT INTO embedding_backlog (seq, urgent) VALUES (new.seq, (SELECT urgent FROM due_terms WHERE seq = new.seq));
END;

CREATE TRIGGER index_changed_text AFTER UPDATE OF text, speaker, status ON memory_block
WHEN new.text != old.text OR new.speaker IS NOT old.speaker OR (new.status = 'unlisted') != (old.status = 'unlisted')
BEGIN
  DELETE FROM block_terms WHERE seq = old.seq;
  DELETE FROM block_vector WHERE seq = old.seq;
  DELETE FROM embedding_backlog WHERE seq = old.seq;
  INSERT INTO block_terms SELECT seq, terms FROM due_terms WHERE seq = new.seq;
  INSERT INTO embedding_backlog (seq, urgent) SELECT seq, urgent FROM due_terms WHERE seq = new.seq;
END;

CREATE TRIGGER index_changed_card
AFTER UPDATE OF level, tier, status, role, scope, speaker, validFrom, createdAt, text ON memory_block BEGIN
  DELETE FROM block_card WHERE seq = old.seq;
  INSERT INTO block_card (seq, card) VALUES (new.seq, (SELECT card FROM due_card WHERE seq = new.seq));
END;

CREATE TRIGGER unindex_block AFTER DELETE ON memory_block BEGIN
  DELETE FROM block_terms WHERE seq = old.seq;
  DELETE FROM block_vector WHERE seq = old.seq;
  DELETE FROM embedding_backlog WHERE seq = old.seq;
  DELETE FROM block_card WHERE seq = old.seq;
  INSERT INTO block_card (seq) VALUES (old.seq);
END;
`;
