import type { Database } from 'better-sqlite3';

const TABLES = `
-- "chosen" is the user's grant. Without one, "usual" is what the client last had by the way it was started.
CREATE TABLE client (id TEXT PRIMARY KEY, chosen TEXT, usual TEXT, seenAt INTEGER) STRICT, WITHOUT ROWID;

CREATE TABLE receipt (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  clientId TEXT NOT NULL REFERENCES client ON DELETE CASCADE,
  at INTEGER NOT NULL,
  method TEXT NOT NULL,
  scope TEXT,
  -- How many ids it had, before any was forgotten.
  given INTEGER NOT NULL
) STRICT;
CREATE INDEX receipt_by_client ON receipt (clientId, seq);

CREATE TABLE receipt_item (
  receiptId TEXT NOT NULL REFERENCES receipt (id) ON DELETE CASCADE,
  blockId TEXT REFERENCES memory_block (id) ON DELETE CASCADE,
  proposalId TEXT REFERENCES proposal (id) ON DELETE CASCADE
) STRICT;
CREATE INDEX receipt_item_by_receipt ON receipt_item (receiptId);
CREATE INDEX receipt_item_by_block ON receipt_item (blockId);
CREATE INDEX receipt_item_by_proposal ON receipt_item (proposalId);

-- "origin" is a digest of the repository's folder name and remote, which its other clones share.
CREATE TABLE project_root (root TEXT PRIMARY KEY, scope TEXT NOT NULL, origin TEXT) STRICT;
-- A name that a project had before it was renamed or merged.
CREATE TABLE project_alias (former TEXT PRIMARY KEY, scope TEXT NOT NULL) STRICT;

-- Where a coding session stopped. It is seen by whoever may see the request that it answers.
CREATE TABLE handover (
  threadId TEXT PRIMARY KEY REFERENCES thread ON DELETE CASCADE,
  requestId TEXT NOT NULL REFERENCES memory_block (id) ON DELETE CASCADE,
  -- The last answer, while the transcript does not have it.
  lateAnswer TEXT,
  account TEXT,
  -- The account and the findings cover the messages before this place.
  debriefedEnd INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX handover_by_request ON handover (requestId);
-- An account retells its messages in other words, which no search for copies would find.
CREATE TRIGGER handover_forgets AFTER DELETE ON memory_block WHEN old.level = 'message'
BEGIN UPDATE handover SET account = NULL, lateAnswer = NULL, debriefedEnd = 0 WHERE threadId = old.threadId; END;

-- A transcript that may have grown since its hook ran.
CREATE TABLE lagging_transcript (
  sessionId TEXT PRIMARY KEY,
  threadId TEXT NOT NULL REFERENCES thread ON DELETE CASCADE,
  path TEXT NOT NULL,
  dueAt INTEGER NOT NULL
) STRICT;
CREATE INDEX lagging_by_thread ON lagging_transcript (threadId);

-- What was done after a tool failed, and what the agent then said.
CREATE TABLE remedy (
  blockId TEXT PRIMARY KEY REFERENCES memory_block (id) ON DELETE CASCADE,
  sessionId TEXT NOT NULL,
  symptom TEXT NOT NULL,
  failedAt INTEGER NOT NULL,
  steps TEXT NOT NULL DEFAULT '[]',
  answerId TEXT REFERENCES memory_block (id) ON DELETE CASCADE
) STRICT;
CREATE INDEX remedy_by_session ON remedy (sessionId);
CREATE INDEX remedy_by_symptom ON remedy (symptom);
CREATE INDEX remedy_by_answer ON remedy (answerId);
`;

export function keepClientsApart(db: Database): void {
  db.exec(TABLES);
}
