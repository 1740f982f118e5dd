import type { Database } from 'better-sqlite3';

const TABLES = `
-- A conversation that has a model of its own, as PROVIDER/MODEL.
CREATE TABLE thread_model (
  threadId TEXT PRIMARY KEY REFERENCES thread ON DELETE CASCADE,
  model TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- Its model's price was not known, so its cost is missing.
ALTER TABLE model_call ADD COLUMN unpriced INTEGER NOT NULL DEFAULT 0;

-- It was made while the import would have stayed on this machine, so it lets no model elsewhere read it.
ALTER TABLE import_choice ADD COLUMN onlyHere INTEGER NOT NULL DEFAULT 0;
`;

export function chooseModels(db: Database): void {
  db.exec(TABLES);
}
