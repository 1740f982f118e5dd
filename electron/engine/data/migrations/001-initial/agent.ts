export const agent = `
-- A reply that is being worked on: its frozen prompt and its tool loop so far. It goes when the reply is stored.
CREATE TABLE turn (threadId TEXT PRIMARY KEY REFERENCES thread ON DELETE CASCADE, state TEXT NOT NULL) STRICT;

-- Messages that no turn has taken up yet.
CREATE TABLE unanswered (
  messageId TEXT PRIMARY KEY REFERENCES memory_block (id) ON DELETE CASCADE,
  threadId TEXT NOT NULL REFERENCES thread ON DELETE CASCADE
) STRICT;
CREATE INDEX unanswered_by_thread ON unanswered (threadId);

-- What is typed and not yet sent. It is kept here, and not by the window, so that it is masked and can be forgotten.
CREATE TABLE chat_draft (key TEXT PRIMARY KEY, threadId TEXT REFERENCES thread ON DELETE CASCADE, text TEXT NOT NULL) STRICT;

CREATE TABLE answer (
  messageId TEXT PRIMARY KEY REFERENCES memory_block (id) ON DELETE CASCADE,
  ending TEXT NOT NULL,
  lexicalOnly INTEGER NOT NULL,
  steps TEXT NOT NULL,
  askedIds TEXT NOT NULL,
  givenIds TEXT NOT NULL,
  proposalIds TEXT NOT NULL,
  forkIds TEXT NOT NULL
) STRICT;

CREATE TABLE fork (
  threadId TEXT PRIMARY KEY REFERENCES thread ON DELETE CASCADE,
  -- The tool call that waits for it; null if the parent went on.
  callId TEXT,
  tools TEXT NOT NULL,
  reportedAt INTEGER
) STRICT;

CREATE TABLE broadcast (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  threadId TEXT NOT NULL REFERENCES thread ON DELETE CASCADE,
  at INTEGER NOT NULL,
  text TEXT NOT NULL
) STRICT;
CREATE INDEX broadcast_by_thread ON broadcast (threadId);

CREATE TABLE broadcast_delivery (
  threadId TEXT NOT NULL REFERENCES thread ON DELETE CASCADE,
  broadcastId INTEGER NOT NULL REFERENCES broadcast ON DELETE CASCADE,
  deliveredAt INTEGER,
  PRIMARY KEY (threadId, broadcastId)
) STRICT;
CREATE INDEX delivery_by_broadcast ON broadcast_delivery (broadcastId);

CREATE TABLE working_memory (
  key TEXT PRIMARY KEY,
  value TEXT NOT NULL,
  threadId TEXT REFERENCES thread ON DELETE CASCADE,
  expiresAt INTEGER NOT NULL
) STRICT;
`;
