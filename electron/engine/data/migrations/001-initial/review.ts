export const review = `
CREATE TABLE proposal (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  kind TEXT NOT NULL,
  origin TEXT NOT NULL,
  state TEXT NOT NULL,
  madeBy TEXT NOT NULL,
  threadId TEXT REFERENCES thread ON DELETE SET NULL,
  batchId TEXT,
  verdictId TEXT,
  createdAt INTEGER NOT NULL,
  laterAt INTEGER,
  mergeIntoId TEXT REFERENCES memory_block (id) ON DELETE CASCADE,
  -- A digest that is the same for proposals which say the same in nearly the same words.
  claim TEXT,
  reason TEXT,
  change TEXT NOT NULL,
  edits TEXT
) STRICT;
CREATE INDEX proposal_by_state ON proposal (state, seq);
CREATE INDEX proposal_by_claim ON proposal (claim);
CREATE INDEX proposal_by_merge ON proposal (mergeIntoId) WHERE mergeIntoId IS NOT NULL;
CREATE INDEX proposal_by_thread ON proposal (threadId) WHERE threadId IS NOT NULL;
CREATE INDEX proposal_by_batch ON proposal (batchId) WHERE batchId IS NOT NULL;

CREATE TABLE proposal_source (
  proposalId TEXT NOT NULL REFERENCES proposal (id) ON DELETE CASCADE,
  blockId TEXT NOT NULL REFERENCES memory_block (id) ON DELETE CASCADE,
  quote TEXT,
  PRIMARY KEY (proposalId, blockId)
) STRICT;
CREATE INDEX proposal_source_by_block ON proposal_source (blockId);

-- The blocks that a proposal would change, with a digest of each as it was then.
CREATE TABLE proposal_target (
  proposalId TEXT NOT NULL REFERENCES proposal (id) ON DELETE CASCADE,
  blockId TEXT NOT NULL REFERENCES memory_block (id) ON DELETE CASCADE,
  displaced INTEGER NOT NULL,
  digest TEXT,
  PRIMARY KEY (proposalId, blockId)
) STRICT;
CREATE INDEX proposal_target_by_block ON proposal_target (blockId);

-- A link between two memories that are only proposed. It becomes an edge when both are approved.
CREATE TABLE proposal_link (
  fromId TEXT NOT NULL REFERENCES proposal (id) ON DELETE CASCADE,
  toId TEXT NOT NULL REFERENCES proposal (id) ON DELETE CASCADE,
  type TEXT NOT NULL,
  reason TEXT,
  PRIMARY KEY (fromId, toId, type)
) STRICT;
CREATE INDEX proposal_link_by_to ON proposal_link (toId);

CREATE TABLE verdict (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  proposalId TEXT NOT NULL REFERENCES proposal (id) ON DELETE CASCADE,
  decision TEXT NOT NULL,
  "by" TEXT NOT NULL,
  reason TEXT,
  undoneBy TEXT,
  at INTEGER NOT NULL
) STRICT;
CREATE INDEX verdict_by_proposal ON verdict (proposalId);

-- The same digest as a proposal's, for each block that a verdict has touched.
CREATE TABLE block_claim (
  blockId TEXT PRIMARY KEY REFERENCES memory_block (id) ON DELETE CASCADE,
  claim TEXT NOT NULL
) STRICT;
CREATE INDEX block_claim_by_claim ON block_claim (claim);

-- What the agent would decide. The user's day to decide first is counted from seenAt.
CREATE TABLE advice (
  proposalId TEXT PRIMARY KEY REFERENCES proposal (id) ON DELETE CASCADE,
  decision TEXT NOT NULL,
  reason TEXT NOT NULL,
  edit TEXT,
  at INTEGER NOT NULL,
  seenAt INTEGER
) STRICT;
`;
