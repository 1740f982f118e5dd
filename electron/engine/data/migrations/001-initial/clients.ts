export const clients = `
-- The conversation that a Claude Code session's transcript goes into.
CREATE TABLE client_session (
  id TEXT PRIMARY KEY,
  threadId TEXT NOT NULL REFERENCES thread ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
CREATE INDEX client_session_by_thread ON client_session (threadId);
`;
