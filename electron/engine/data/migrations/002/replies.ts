import type { Database } from 'better-sqlite3';

const TABLES = `
-- A message of a version that was left. Its block has no position and is unlisted, so no read of the conversation, and
-- no recall, meets it. The versions of a message are the branches that begin at its position.
CREATE TABLE left_message (
  messageId TEXT PRIMARY KEY REFERENCES memory_block (id) ON DELETE CASCADE,
  threadId TEXT NOT NULL REFERENCES thread ON DELETE CASCADE,
  -- The seq of its branch's first message, and the position at which that branch begins.
  branch INTEGER NOT NULL,
  branchAt INTEGER NOT NULL,
  -- What it is given back.
  position INTEGER NOT NULL,
  status TEXT NOT NULL,
  unread INTEGER NOT NULL,
  withdrawnIds TEXT NOT NULL
) STRICT;
CREATE INDEX left_by_thread ON left_message (threadId);

-- The words of the model call that is under way. Apart from the turn, which is too large to write every second.
CREATE TABLE turn_words (threadId TEXT PRIMARY KEY REFERENCES turn ON DELETE CASCADE, text TEXT NOT NULL) STRICT;

-- How many projects' memories the answer drew on.
ALTER TABLE answer ADD COLUMN projects INTEGER NOT NULL DEFAULT 0;

-- A key is unique only within a project, which is that of the thread that wrote it.
ALTER TABLE working_memory RENAME TO unscoped;
CREATE TABLE working_memory (
  key TEXT NOT NULL,
  value TEXT NOT NULL,
  threadId TEXT REFERENCES thread ON DELETE CASCADE,
  expiresAt INTEGER NOT NULL
) STRICT;
CREATE INDEX working_by_thread ON working_memory (threadId);
INSERT INTO working_memory SELECT * FROM unscoped ORDER BY expiresAt;
DROP TABLE unscoped;
`;

export function keepReplies(db: Database): void {
  db.exec(TABLES);
}
