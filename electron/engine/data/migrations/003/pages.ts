import type { Database } from 'better-sqlite3';

/** A name goes with the last block or proposal that it was taken from. */
const DROP_IF_GROUNDLESS = `DELETE FROM page_name WHERE id = old.nameId
  AND NOT EXISTS (SELECT 1 FROM page_mention WHERE nameId = old.nameId AND how != 'text')
  AND NOT EXISTS (SELECT 1 FROM page_tag WHERE nameId = old.nameId AND grounds);`;

// A page has no row and no text of its own. It is its names, each of which an audience knows only through the blocks
// that it may see, as rearranged by the approved proposals of the kind "page".
const TABLES = `
CREATE TABLE page_name (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  pageId TEXT NOT NULL,
  name TEXT NOT NULL,
  -- Its folded words, and the first of them.
  key TEXT NOT NULL,
  head TEXT NOT NULL,
  kind TEXT NOT NULL,
  -- 'first', 'other', or a 'description' of who somebody is to the user.
  role TEXT NOT NULL,
  -- What gave it as a name. Null for one that has only been sighted, which counts once it is judged to recur.
  givenBy TEXT,
  anyCase INTEGER NOT NULL,
  recurs INTEGER NOT NULL DEFAULT 0,
  sightings INTEGER NOT NULL DEFAULT 0,
  judgedAt INTEGER NOT NULL DEFAULT 0,
  -- What was read before it counted has yet to be searched for it.
  due INTEGER NOT NULL
) STRICT;
CREATE INDEX page_name_by_page ON page_name (pageId);
CREATE INDEX page_name_by_key ON page_name (key);
CREATE INDEX page_name_by_head ON page_name (head);
CREATE INDEX page_name_in_use ON page_name (head) WHERE givenBy IS NOT NULL OR recurs;
CREATE INDEX page_name_due ON page_name (id) WHERE due;

CREATE TABLE page_mention (
  nameId INTEGER NOT NULL REFERENCES page_name ON DELETE CASCADE,
  isMemory INTEGER NOT NULL,
  blockSeq INTEGER NOT NULL REFERENCES memory_block ON DELETE CASCADE,
  how TEXT NOT NULL,
  PRIMARY KEY (nameId, isMemory, blockSeq)
) STRICT, WITHOUT ROWID;
CREATE INDEX page_mention_by_block ON page_mention (blockSeq);
CREATE INDEX page_mention_by_ground ON page_mention (nameId, how) WHERE how != 'text';

-- What the extractor says a proposal is about.
CREATE TABLE page_tag (
  proposalId TEXT NOT NULL REFERENCES proposal (id) ON DELETE CASCADE,
  nameId INTEGER NOT NULL REFERENCES page_name ON DELETE CASCADE,
  -- The name came from this proposal's own words, and not from a page that the model was shown.
  grounds INTEGER NOT NULL,
  -- Its wording named the page, so a wording that does not is about something else.
  inText INTEGER NOT NULL,
  -- Among the proposal's subjects, the main one first.
  place INTEGER NOT NULL,
  PRIMARY KEY (proposalId, nameId)
) STRICT, WITHOUT ROWID;
CREATE INDEX page_tag_by_name ON page_tag (nameId);

-- Messages that have changed since they were read for names.
CREATE TABLE page_backlog (blockSeq INTEGER PRIMARY KEY REFERENCES memory_block ON DELETE CASCADE) STRICT;

CREATE INDEX proposal_of_pages ON proposal (seq) WHERE kind = 'page';

CREATE TRIGGER page_mention_gone AFTER DELETE ON page_mention WHEN old.how != 'text' BEGIN ${DROP_IF_GROUNDLESS} END;
CREATE TRIGGER page_tag_gone AFTER DELETE ON page_tag BEGIN ${DROP_IF_GROUNDLESS} END;

-- Only forgetting deletes a version, and a name that a later one lacks may have been part of what it took.
CREATE TRIGGER page_version_gone AFTER DELETE ON block_version BEGIN
  DELETE FROM page_mention WHERE how = 'past' AND blockSeq = (SELECT seq FROM memory_block WHERE id = old.blockId);
END;

CREATE TRIGGER page_message_moved AFTER UPDATE OF scope ON memory_block
WHEN new.level = 'message' AND new.scope IS NOT old.scope
  AND (old.scope IS NULL OR EXISTS (SELECT 1 FROM page_mention WHERE blockSeq = old.seq AND how = 'project'))
BEGIN
  DELETE FROM page_mention WHERE blockSeq = old.seq AND how = 'project';
  INSERT INTO page_backlog VALUES (new.seq) ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER page_message_listed AFTER UPDATE OF status ON memory_block
WHEN new.level = 'message' AND old.status = 'unlisted' AND new.status != 'unlisted'
BEGIN INSERT INTO page_backlog VALUES (new.seq) ON CONFLICT DO NOTHING; END;
`;

export function keepPages(db: Database): void {
  db.exec(TABLES);
}
