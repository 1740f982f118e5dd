import type { Database } from 'better-sqlite3';

const TABLE = `
-- What a model found on comparing a proposal with memory, as that was after the verdict "afterVerdict".
CREATE TABLE proposal_finding (
  proposalId TEXT PRIMARY KEY REFERENCES proposal (id) ON DELETE CASCADE,
  mayConflict INTEGER NOT NULL,
  standing INTEGER NOT NULL,
  afterVerdict INTEGER NOT NULL
) STRICT;
`;

export function keepFindings(db: Database): void {
  db.exec(TABLE);
}
