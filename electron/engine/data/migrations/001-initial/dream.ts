export const dream = `
CREATE TABLE dream (
  id TEXT PRIMARY KEY,
  trigger TEXT NOT NULL,
  pressure TEXT NOT NULL,
  seed INTEGER NOT NULL,
  madeBy TEXT NOT NULL,
  -- The newest block when it started: what comes after is new to the next dream.
  lastSeq INTEGER NOT NULL,
  startedAt INTEGER NOT NULL,
  endedAt INTEGER
) STRICT;

CREATE TABLE dream_stage (
  dreamId TEXT NOT NULL REFERENCES dream ON DELETE CASCADE,
  stage TEXT NOT NULL,
  startedAt INTEGER NOT NULL,
  ms INTEGER NOT NULL,
  costUsd REAL NOT NULL,
  inputs INTEGER NOT NULL,
  outputs INTEGER NOT NULL,
  PRIMARY KEY (dreamId, stage)
) STRICT;

CREATE TABLE dream_event (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  dreamId TEXT NOT NULL REFERENCES dream ON DELETE CASCADE,
  stage TEXT NOT NULL,
  at INTEGER NOT NULL,
  causeIds TEXT NOT NULL,
  proposalId TEXT REFERENCES proposal (id) ON DELETE CASCADE,
  happening TEXT NOT NULL
) STRICT;
CREATE INDEX dream_event_by_dream ON dream_event (dreamId);
CREATE INDEX dream_event_by_proposal ON dream_event (proposalId) WHERE proposalId IS NOT NULL;

CREATE TABLE dream_event_block (
  eventId INTEGER NOT NULL REFERENCES dream_event ON DELETE CASCADE,
  blockId TEXT NOT NULL REFERENCES memory_block (id) ON DELETE CASCADE,
  PRIMARY KEY (eventId, blockId)
) STRICT;
CREATE INDEX dream_event_by_block ON dream_event_block (blockId);

-- An event may hold a model's words about any of its blocks, so it goes when one of them does.
CREATE TRIGGER dream_event_forgotten AFTER DELETE ON dream_event_block
BEGIN DELETE FROM dream_event WHERE id = old.eventId; END;

CREATE TABLE dream_visit (
  blockId TEXT PRIMARY KEY REFERENCES memory_block (id) ON DELETE CASCADE,
  lastDream INTEGER NOT NULL,
  times INTEGER NOT NULL,
  timesWithModel INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- How unlike all other knowledge a note or a memory was, from 0 to 1.
CREATE TABLE dream_novelty (
  blockId TEXT PRIMARY KEY REFERENCES memory_block (id) ON DELETE CASCADE,
  novelty REAL NOT NULL
) STRICT, WITHOUT ROWID;
`;
