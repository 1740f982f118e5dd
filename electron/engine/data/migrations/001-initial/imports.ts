export const imports = `
-- Its state is that of its job thread, unless its files were refused.
CREATE TABLE import (
  id TEXT PRIMARY KEY,
  paths TEXT NOT NULL,
  scope TEXT,
  startedAt INTEGER NOT NULL,
  refusal TEXT,
  tally TEXT NOT NULL
) STRICT;

-- A digest of everything that has been imported. It outlives its block, which is how the forgotten stays forgotten.
CREATE TABLE import_key (
  key TEXT PRIMARY KEY,
  blockSeq INTEGER NOT NULL,
  -- Its import was undone, so it may come in again once its block has gone.
  released INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;

CREATE TABLE import_conversation (
  key TEXT PRIMARY KEY,
  threadId TEXT NOT NULL REFERENCES thread ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
CREATE INDEX import_conversation_by_thread ON import_conversation (threadId);

-- Digests of what an imported memory goes by: its id at the source, and the names that links may use.
CREATE TABLE import_name (
  name TEXT NOT NULL,
  proposalId TEXT NOT NULL REFERENCES proposal (id) ON DELETE CASCADE,
  UNIQUE (name, proposalId)
) STRICT;
CREATE INDEX import_name_by_proposal ON import_name (proposalId);

-- A link whose target has not been imported yet.
CREATE TABLE import_link (
  proposalId TEXT NOT NULL REFERENCES proposal (id) ON DELETE CASCADE,
  name TEXT NOT NULL,
  PRIMARY KEY (proposalId, name)
) STRICT, WITHOUT ROWID;
`;
