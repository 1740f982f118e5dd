import type { Database } from 'better-sqlite3';

/** Format 1 could lose a verdict with a forgotten memory that it had also touched. Each gets a blank one in its place. */
const LOST_VERDICTS = `
CREATE TEMP TABLE lost AS SELECT verdictId AS id, min(at) AS at FROM (
  SELECT verdictId, storedAt AS at FROM memory_block WHERE verdictId IS NOT NULL
  UNION ALL SELECT verdictId, createdAt FROM edge WHERE verdictId IS NOT NULL
) WHERE verdictId NOT IN (SELECT id FROM verdict) GROUP BY 1;
INSERT INTO proposal (id, kind, origin, state, madeBy, verdictId, createdAt, change)
SELECT 'prp_' || id, 'create', 'user', 'approved', 'user', id, at, json_object('kind', 'create', 'draft', json_object(
  'text', '[forgotten]', 'type', 'fact', 'level', 'knowledge',
  'scope', NULL, 'confidence', NULL, 'validFrom', NULL, 'validUntil', NULL)) FROM lost;
INSERT INTO verdict (id, proposalId, decision, "by", at) SELECT id, 'prp_' || id, 'approve', 'user', at FROM lost;
DROP TABLE lost;
`;

const BEING_GIVEN = `(SELECT iif(decision = 'reject', NULL, id) FROM verdict ORDER BY seq DESC LIMIT 1)`;

const TABLES = `
CREATE INDEX block_by_verdict ON memory_block (verdictId) WHERE verdictId IS NOT NULL;
CREATE INDEX draft_by_thread ON chat_draft (threadId);
CREATE INDEX import_key_by_block ON import_key (blockSeq);
CREATE INDEX thread_by_subject ON thread (subjectId) WHERE subjectId IS NOT NULL;

DROP TRIGGER one_gate;
CREATE TRIGGER one_gate BEFORE UPDATE OF level, tier, type, status, text, scope, confidence, validFrom, validUntil, verdictId
ON memory_block
WHEN 'ltm' IN (old.tier, new.tier) AND (new.verdictId IS old.verdictId OR new.verdictId IS NOT ${BEING_GIVEN})
BEGIN SELECT RAISE(ABORT, 'long-term memory needs a verdict'); END;

CREATE TRIGGER one_gate_in BEFORE INSERT ON memory_block WHEN new.tier = 'ltm' AND new.verdictId IS NOT ${BEING_GIVEN}
BEGIN SELECT RAISE(ABORT, 'long-term memory needs a verdict'); END;

CREATE TRIGGER one_gate_out BEFORE DELETE ON memory_block
WHEN old.verdictId IS NOT NULL AND old.level IN ('knowledge', 'core') AND NOT is_forgetting()
BEGIN SELECT RAISE(ABORT, 'only forgetting deletes a memory'); END;

CREATE TRIGGER one_gate_history BEFORE DELETE ON block_version WHEN old.level IN ('knowledge', 'core') AND NOT is_forgetting()
BEGIN SELECT RAISE(ABORT, 'only forgetting deletes a memory'); END;

-- Raised by each restore, so that every process drops what it has read of the indexes.
CREATE TABLE generation (number INTEGER NOT NULL) STRICT;
INSERT INTO generation VALUES (1);

INSERT OR REPLACE INTO mark SELECT 'text:terms', iif(EXISTS (SELECT 1 FROM memory_block WHERE speaker GLOB '*[^ -~]*'), 0, 1);
`;

/** A foreign key changes no stored row, so it is written into the schema, and a store of gigabytes is not copied. */
function addForeignKeys(db: Database): void {
  const version = Number(db.pragma('schema_version', { simple: true }));
  db.unsafeMode(true);
  try {
    db.exec(`
      PRAGMA writable_schema = ON;
      UPDATE sqlite_schema SET sql = replace(sql, 'verdictId TEXT,', 'verdictId TEXT REFERENCES verdict (id),')
      WHERE name = 'memory_block';
      UPDATE sqlite_schema SET sql = replace(sql, 'verdictId TEXT,', 'verdictId TEXT REFERENCES verdict (id) ON DELETE CASCADE,')
      WHERE name = 'edge';
      PRAGMA schema_version = ${version + 1};`);
  } finally {
    db.pragma('writable_schema = RESET');
    db.unsafeMode(false);
  }
}

export function closeTheGate(db: Database): void {
  db.exec(LOST_VERDICTS);
  addForeignKeys(db);
  db.exec(TABLES);
}
