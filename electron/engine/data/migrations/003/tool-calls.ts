import type { Database } from 'better-sqlite3';

const TABLES = `
-- A call of another program's tool, from the question to the result. Its arguments are in its turn, and nowhere else.
-- It outlives the turn, so that another try at the same message knows what has been run.
CREATE TABLE tool_call (
  id TEXT PRIMARY KEY,
  askedId TEXT NOT NULL REFERENCES memory_block (id) ON DELETE CASCADE,
  turnId TEXT REFERENCES turn ON DELETE SET NULL,
  -- Which of the turn's model calls asked for it, since some models use a call's id again.
  step INTEGER NOT NULL,
  callId TEXT NOT NULL,
  tool TEXT NOT NULL,
  state TEXT NOT NULL,
  caution TEXT,
  askedAt INTEGER NOT NULL
) STRICT;
CREATE INDEX tool_call_by_message ON tool_call (askedId);
CREATE INDEX tool_call_by_turn ON tool_call (turnId);
`;

export function keepToolCalls(db: Database): void {
  db.exec(TABLES);
}
