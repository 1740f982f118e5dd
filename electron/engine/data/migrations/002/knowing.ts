import type { Database } from 'better-sqlite3';

const TABLES = `
-- A row for each line, so that forgetting a phrase spares the other lines, and merging two projects keeps both texts.
CREATE TABLE instruction_line (scope TEXT NOT NULL, text TEXT NOT NULL) STRICT;
CREATE INDEX instruction_by_scope ON instruction_line (scope);

-- A memory that was derived from one which a verdict has since corrected, with the revision that was offered for it.
CREATE TABLE doubt (
  seq INTEGER PRIMARY KEY,
  blockId TEXT NOT NULL REFERENCES memory_block (id) ON DELETE CASCADE,
  verdictId TEXT NOT NULL,
  proposalId TEXT REFERENCES proposal (id) ON DELETE SET NULL,
  -- The version of the derived memory that is in doubt.
  version INTEGER NOT NULL
) STRICT;
CREATE INDEX doubt_by_block ON doubt (blockId);
CREATE INDEX doubt_by_verdict ON doubt (verdictId);
CREATE INDEX doubt_by_proposal ON doubt (proposalId);

-- The place in a message of the words that a proposal corrects, where no memory was made of them.
CREATE TABLE corrected_words (
  proposalId TEXT NOT NULL REFERENCES proposal (id) ON DELETE CASCADE,
  blockId TEXT NOT NULL REFERENCES memory_block (id) ON DELETE CASCADE,
  start INTEGER NOT NULL,
  length INTEGER NOT NULL,
  PRIMARY KEY (blockId, proposalId)
) STRICT;
CREATE INDEX corrected_words_by_proposal ON corrected_words (proposalId);

-- The last request behind each of the newest answers. "seq" is that of the answer.
CREATE TABLE sent_request (
  seq INTEGER PRIMARY KEY,
  messageId TEXT NOT NULL UNIQUE REFERENCES memory_block (id) ON DELETE CASCADE,
  request TEXT NOT NULL
) STRICT;
-- A request may hold anything that was known by then: in a summary, a title, a proposal or a tool's result.
CREATE TRIGGER forget_requests AFTER DELETE ON memory_block WHEN is_forgetting()
BEGIN DELETE FROM sent_request WHERE seq > old.seq; END;

-- So many of givenIds, from the start, were standing memory.
ALTER TABLE answer ADD COLUMN standingCount INTEGER NOT NULL DEFAULT 0;
-- What the answer offered to forget.
ALTER TABLE answer ADD COLUMN toForget TEXT;
`;

export function knowTheUser(db: Database): void {
  db.exec(TABLES);
}
