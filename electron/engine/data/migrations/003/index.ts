import type { Database } from 'better-sqlite3';
import { keepToday } from './today.ts';

const STEPS: readonly ((db: Database) => void)[] = [keepToday];

export function toThirdFormat(db: Database): void {
  for (const step of STEPS) step(db);
}
