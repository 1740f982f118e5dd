export const threads = `
CREATE TABLE mark (name TEXT PRIMARY KEY, value INTEGER NOT NULL) STRICT, WITHOUT ROWID;

-- A process that has the store open. Its heartbeat is the lease on every thread that it holds.
CREATE TABLE host (id TEXT PRIMARY KEY, pid INTEGER NOT NULL, seenAt INTEGER NOT NULL) STRICT;

CREATE TABLE thread (
  id TEXT PRIMARY KEY,
  kind TEXT NOT NULL,
  state TEXT NOT NULL,
  priority INTEGER NOT NULL,
  parentId TEXT REFERENCES thread ON DELETE CASCADE,
  title TEXT NOT NULL,
  scope TEXT,
  origin TEXT NOT NULL,
  importId TEXT,
  externalId TEXT,
  incognito INTEGER NOT NULL DEFAULT 0,
  capture TEXT,
  folder TEXT,
  job TEXT,
  subjectId TEXT,
  failure TEXT,
  attempts INTEGER NOT NULL DEFAULT 0,
  heldUntil INTEGER,
  createdAt INTEGER NOT NULL,
  updatedAt INTEGER NOT NULL,
  closedAt INTEGER,
  nextPosition INTEGER NOT NULL DEFAULT 0,
  -- Its place in the queue, and since when it has waited.
  ticket INTEGER NOT NULL DEFAULT 0,
  queuedAt INTEGER,
  -- The host that runs it or, while it is queued, the one that should.
  hostId TEXT,
  runId INTEGER,
  -- More work arrived while it ran.
  woken INTEGER NOT NULL DEFAULT 0,
  -- It got its slot because it was starving.
  favoured INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX thread_by_state ON thread (state, job, ticket);
CREATE INDEX thread_by_time ON thread (kind, updatedAt);
CREATE INDEX thread_by_parent ON thread (parentId) WHERE parentId IS NOT NULL;
CREATE INDEX thread_by_import ON thread (importId) WHERE importId IS NOT NULL;
CREATE INDEX thread_incognito ON thread (kind) WHERE incognito;
CREATE UNIQUE INDEX thread_by_job ON thread (job, subjectId) WHERE job IS NOT NULL;

CREATE TABLE thread_run (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  threadId TEXT NOT NULL REFERENCES thread ON DELETE CASCADE,
  startedAt INTEGER NOT NULL,
  endedAt INTEGER
) STRICT;
CREATE INDEX thread_run_by_thread ON thread_run (threadId);
CREATE INDEX thread_run_by_end ON thread_run (endedAt);
`;
