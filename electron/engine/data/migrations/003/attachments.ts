import type { Database } from 'better-sqlite3';

const TABLES = `
-- A file that was sent with a message. It has the id of its first passage.
CREATE TABLE attachment (
  id TEXT PRIMARY KEY REFERENCES memory_block (id) ON DELETE CASCADE,
  messageId TEXT NOT NULL REFERENCES memory_block (id) ON DELETE CASCADE,
  name TEXT NOT NULL,
  kind TEXT NOT NULL,
  mediaType TEXT NOT NULL,
  size INTEGER NOT NULL,
  width INTEGER,
  height INTEGER,
  pages INTEGER,
  hasText INTEGER NOT NULL,
  -- Last, so that reading the columns above never walks their overflow pages.
  thumbnail BLOB,
  bytes BLOB NOT NULL
) STRICT;
CREATE INDEX attachment_by_message ON attachment (messageId);

-- A passage is a block with the role "document" and no position. So recall finds it, while all that reads a
-- conversation's line, as the summaries and the extractor do, passes it by. A file with no text has one, which names it.
CREATE TABLE passage (
  blockId TEXT PRIMARY KEY REFERENCES memory_block (id) ON DELETE CASCADE,
  attachmentId TEXT NOT NULL REFERENCES attachment ON DELETE CASCADE,
  page INTEGER
) STRICT;
CREATE INDEX passage_by_attachment ON passage (attachmentId);

-- To another conversation or project, and out of recall while the message is a version that was left.
CREATE TRIGGER passages_follow_message AFTER UPDATE OF threadId, scope, status ON memory_block
WHEN new.role = 'user' AND EXISTS (SELECT 1 FROM attachment WHERE messageId = new.id) BEGIN
  UPDATE memory_block SET threadId = new.threadId, scope = new.scope, status = new.status
  WHERE id IN (SELECT blockId FROM attachment CROSS JOIN passage ON attachmentId = attachment.id WHERE messageId = new.id);
END;
`;

export function keepAttachments(db: Database): void {
  db.exec(TABLES);
}
