export const memory = `
CREATE TABLE memory_block (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  level TEXT NOT NULL,
  tier TEXT NOT NULL,
  type TEXT NOT NULL,
  status TEXT NOT NULL,
  scope TEXT,
  origin TEXT NOT NULL,
  madeBy TEXT,
  confidence REAL,
  threadId TEXT REFERENCES thread ON DELETE CASCADE,
  position INTEGER,
  lastPosition INTEGER,
  height INTEGER,
  role TEXT,
  speaker TEXT,
  externalId TEXT,
  importId TEXT,
  createdAt INTEGER NOT NULL,
  utcOffset INTEGER,
  storedAt INTEGER NOT NULL,
  validFrom INTEGER,
  validUntil INTEGER,
  believedFrom INTEGER,
  believedUntil INTEGER,
  resolvedAt INTEGER,
  baseWeight REAL NOT NULL,
  reinforcedAt INTEGER NOT NULL,
  citations INTEGER NOT NULL DEFAULT 0,
  version INTEGER NOT NULL DEFAULT 1,
  verdictId TEXT,
  -- Last, so that reading the columns above never walks a long text's overflow pages.
  summary TEXT,
  text TEXT NOT NULL,
  CONSTRAINT "long-term memory needs a verdict" CHECK (tier = 'stm' OR verdictId IS NOT NULL)
) STRICT;
CREATE INDEX block_by_thread ON memory_block (threadId, level, position) WHERE threadId IS NOT NULL;
CREATE INDEX block_by_level ON memory_block (level, tier, status, createdAt);
CREATE INDEX block_by_scope ON memory_block (scope) WHERE scope IS NOT NULL;
CREATE INDEX block_by_import ON memory_block (importId) WHERE importId IS NOT NULL;
CREATE INDEX block_by_citations ON memory_block (citations) WHERE citations > 0;

CREATE TRIGGER one_gate BEFORE UPDATE OF level, tier, type, status, text, scope, confidence, validFrom, validUntil
ON memory_block WHEN 'ltm' IN (old.tier, new.tier) AND new.verdictId IS old.verdictId
BEGIN SELECT RAISE(ABORT, 'long-term memory needs a verdict'); END;

-- Every state, the present one included, of each block that a verdict has touched.
CREATE TABLE block_version (
  blockId TEXT NOT NULL REFERENCES memory_block (id) ON DELETE CASCADE,
  version INTEGER NOT NULL,
  verdictId TEXT,
  at INTEGER NOT NULL,
  level TEXT NOT NULL,
  tier TEXT NOT NULL,
  type TEXT NOT NULL,
  status TEXT NOT NULL,
  scope TEXT,
  confidence REAL,
  validFrom INTEGER,
  validUntil INTEGER,
  text TEXT NOT NULL,
  PRIMARY KEY (blockId, version)
) STRICT;
CREATE INDEX version_by_verdict ON block_version (verdictId);

CREATE TABLE source (
  blockId TEXT NOT NULL REFERENCES memory_block (id) ON DELETE CASCADE,
  sourceId TEXT NOT NULL REFERENCES memory_block (id) ON DELETE CASCADE,
  quote TEXT,
  verdictId TEXT,
  PRIMARY KEY (blockId, sourceId)
) STRICT;
CREATE INDEX source_by_source ON source (sourceId);
CREATE INDEX source_by_verdict ON source (verdictId) WHERE verdictId IS NOT NULL;

CREATE TABLE edge (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  fromId TEXT NOT NULL REFERENCES memory_block (id) ON DELETE CASCADE,
  toId TEXT NOT NULL REFERENCES memory_block (id) ON DELETE CASCADE,
  type TEXT NOT NULL,
  state TEXT NOT NULL,
  reason TEXT,
  proposalId TEXT,
  verdictId TEXT,
  citations INTEGER NOT NULL DEFAULT 0,
  createdAt INTEGER NOT NULL,
  CONSTRAINT "long-term memory needs a verdict" CHECK (state = 'proposed' OR verdictId IS NOT NULL)
) STRICT;
CREATE INDEX edge_by_from ON edge (fromId);
CREATE INDEX edge_by_to ON edge (toId);
CREATE INDEX edge_by_proposal ON edge (proposalId) WHERE proposalId IS NOT NULL;
CREATE INDEX edge_by_verdict ON edge (verdictId) WHERE verdictId IS NOT NULL;

CREATE TABLE citation (
  blockId TEXT NOT NULL REFERENCES memory_block (id) ON DELETE CASCADE,
  answerId TEXT REFERENCES memory_block (id) ON DELETE SET NULL,
  at INTEGER NOT NULL,
  weight REAL NOT NULL
) STRICT;
CREATE INDEX citation_by_block ON citation (blockId, at);
CREATE INDEX citation_by_answer ON citation (answerId);

-- What a retry note is about, so that a later success can settle it.
CREATE TABLE retry (
  blockId TEXT PRIMARY KEY REFERENCES memory_block (id) ON DELETE CASCADE,
  subject TEXT NOT NULL
) STRICT;
CREATE INDEX retry_by_subject ON retry (subject);
`;
