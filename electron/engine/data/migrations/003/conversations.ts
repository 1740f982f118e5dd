import type { Database } from 'better-sqlite3';

const TABLES = `
-- A conversation that is pinned or archived.
CREATE TABLE shelved (
  threadId TEXT PRIMARY KEY REFERENCES thread ON DELETE CASCADE,
  shelf TEXT NOT NULL,
  at INTEGER NOT NULL
) STRICT;

-- A title that is Reverie's own, and so may be replaced. One that the user or an import gave has no row.
CREATE TABLE own_title (
  threadId TEXT PRIMARY KEY REFERENCES thread ON DELETE CASCADE,
  -- The messages that it was made from.
  sourceIds TEXT NOT NULL,
  -- How many more times a model may be asked for a better one.
  triesLeft INTEGER NOT NULL
) STRICT;
`;

export function keepConversationsInOrder(db: Database): void {
  db.exec(TABLES);
}
