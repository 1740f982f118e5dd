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

-- A prompt names the threads that are at work, so its model has in view what their titles were made from.
CREATE TRIGGER private_titles AFTER INSERT ON turn BEGIN
  INSERT OR IGNORE INTO in_view SELECT each.value, own.id, (SELECT coalesce(max(seq), 0) FROM memory_block)
  FROM thread AS own CROSS JOIN thread AS peer CROSS JOIN own_title ON own_title.threadId = peer.id
  CROSS JOIN json_each(sourceIds) AS each
  WHERE own.id = new.threadId AND peer.state IN ('running', 'waiting') AND peer.id != own.id AND peer.scope IS own.scope
    AND NOT peer.incognito AND (peer.id IN (SELECT id FROM private)) = (own.id IN (SELECT id FROM private));
END;
`;

export function keepConversationsInOrder(db: Database): void {
  db.exec(TABLES);
}
