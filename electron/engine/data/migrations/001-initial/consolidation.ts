export const consolidation = `
-- How far each conversation has come. Each end is the position of the first message that is still to do.
CREATE TABLE consolidation (
  threadId TEXT PRIMARY KEY REFERENCES thread ON DELETE CASCADE,
  treeEnd INTEGER NOT NULL DEFAULT 0,
  extractedEnd INTEGER NOT NULL DEFAULT 0,
  -- How much has been read of the message at extractedEnd, where it takes several calls.
  extractedChars INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;

CREATE INDEX block_awaiting_model ON memory_block (threadId, lastPosition, height)
WHERE level = 'episode' AND madeBy = 'no-model';

-- One call writes many summaries, and any of them could repeat any message that the call was shown.
CREATE TABLE summary_reach (
  blockId TEXT PRIMARY KEY REFERENCES memory_block (id) ON DELETE CASCADE,
  position INTEGER NOT NULL,
  lastPosition INTEGER NOT NULL,
  messages INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- Which of an import's conversations the user wants consolidated: those that went on until at least "since".
CREATE TABLE import_choice (
  importId TEXT PRIMARY KEY,
  choice TEXT NOT NULL,
  since INTEGER,
  withModel INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- Knowledge that has been weighed for core, and whether it had recurred by then.
CREATE TABLE distilled (
  blockId TEXT PRIMARY KEY REFERENCES memory_block (id) ON DELETE CASCADE,
  recurred INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
`;
