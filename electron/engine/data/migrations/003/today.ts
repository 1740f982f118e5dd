import type { Database } from 'better-sqlite3';

/** What a loop and a reminder share. */
const STANDING = `
  state TEXT NOT NULL DEFAULT 'open',
  closedAt INTEGER,
  -- How it stood before each of the user's last actions, for undo.
  earlier TEXT NOT NULL DEFAULT '[]',
  -- Which of its due times a chat has brought up, and in answer to which message.
  raisedFor TEXT,
  raisedIn TEXT REFERENCES memory_block (id) ON DELETE SET NULL`;

const CLOSES = `change ->> '$.loopId'`;

const DROP_BRIEF = 'DELETE FROM brief WHERE old.id IN (SELECT value FROM json_each(shownIds))';

const TABLES = `
-- An approved proposal of the kind "loop". Its words, project and quote stay in the proposal, and go with it.
CREATE TABLE loop (
  id TEXT PRIMARY KEY REFERENCES proposal (id) ON DELETE CASCADE,
  verdictId TEXT NOT NULL,
  day TEXT,
  snoozedUntil INTEGER,
  -- The proposal that closed it, where the user did not do so directly.
  closedBy TEXT,
  ${STANDING}
) STRICT;
CREATE INDEX loop_by_raising ON loop (raisedIn) WHERE raisedIn IS NOT NULL;
CREATE INDEX proposal_by_loop ON proposal (${CLOSES}) WHERE kind = 'close-loop';

CREATE TABLE reminder (
  id TEXT PRIMARY KEY,
  text TEXT NOT NULL,
  -- Null for one that goes wherever its message does.
  scope TEXT,
  sourceId TEXT REFERENCES memory_block (id) ON DELETE CASCADE,
  -- The newest block when it was set. The next answer in its message's conversation is the one that set it.
  afterSeq INTEGER NOT NULL,
  -- The time that is waited for or has come. A repeating one has none between its times.
  dueAt INTEGER,
  fired INTEGER NOT NULL DEFAULT 0,
  -- How it repeats, and its next time on the wall clock of wherever the machine then is.
  rule TEXT,
  next TEXT,
  updatedAt INTEGER NOT NULL,
  ${STANDING}
) STRICT;
CREATE INDEX reminder_by_source ON reminder (sourceId) WHERE sourceId IS NOT NULL;
CREATE INDEX reminder_by_raising ON reminder (raisedIn) WHERE raisedIn IS NOT NULL;

-- At most one row. It goes with anything that its model was shown, and is then written again.
CREATE TABLE brief (
  day TEXT PRIMARY KEY,
  lines TEXT NOT NULL,
  shownIds TEXT NOT NULL,
  madeBy TEXT NOT NULL,
  createdAt INTEGER NOT NULL
) STRICT;

CREATE TRIGGER loop_gone AFTER DELETE ON proposal WHEN old.kind = 'loop' BEGIN
  DELETE FROM proposal WHERE kind = 'close-loop' AND ${CLOSES} = old.id;
  DELETE FROM in_view WHERE shownId = old.id;
  ${DROP_BRIEF};
END;
CREATE TRIGGER loop_closing_gone AFTER DELETE ON proposal WHEN old.kind = 'close-loop' BEGIN
  UPDATE loop SET state = 'open', closedAt = NULL, closedBy = NULL WHERE closedBy = old.id;
END;
CREATE TRIGGER reminder_gone AFTER DELETE ON reminder BEGIN
  DELETE FROM private WHERE id = old.id;
  DELETE FROM in_view WHERE shownId = old.id;
  ${DROP_BRIEF};
END;
CREATE TRIGGER brief_source_gone AFTER DELETE ON memory_block WHEN old.verdictId IS NOT NULL BEGIN ${DROP_BRIEF}; END;
`;

export function keepToday(db: Database): void {
  db.exec(TABLES);
}
