export const spend = `
CREATE TABLE model_call (
  id INTEGER PRIMARY KEY,
  at INTEGER NOT NULL,
  role TEXT NOT NULL,
  purpose TEXT NOT NULL,
  model TEXT NOT NULL,
  threadId TEXT,
  background INTEGER NOT NULL,
  inputTokens INTEGER NOT NULL,
  cachedTokens INTEGER NOT NULL,
  outputTokens INTEGER NOT NULL,
  costUsd REAL NOT NULL,
  -- How it stopped, or the code of its failure.
  ending TEXT NOT NULL
) STRICT;
CREATE INDEX model_call_by_time ON model_call (at);
CREATE INDEX model_call_by_thread ON model_call (threadId);
`;
