export const explore = `
-- A place holds for as long as the block keeps its level, so that what is promoted to core moves to the middle.
CREATE TABLE map_place (
  blockId TEXT PRIMARY KEY REFERENCES memory_block (id) ON DELETE CASCADE,
  level TEXT NOT NULL,
  x REAL NOT NULL,
  y REAL NOT NULL
) STRICT, WITHOUT ROWID;
`;
