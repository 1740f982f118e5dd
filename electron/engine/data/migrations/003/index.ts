import type { Database } from 'better-sqlite3';
import { keepPages } from './pages.ts';

const STEPS: readonly ((db: Database) => void)[] = [keepPages];

export function toThirdFormat(db: Database): void {
  for (const step of STEPS) step(db);
}
