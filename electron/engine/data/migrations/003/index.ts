import type { Database } from 'better-sqlite3';

const STEPS: readonly ((db: Database) => void)[] = [];

export function toThirdFormat(db: Database): void {
  for (const step of STEPS) step(db);
}
