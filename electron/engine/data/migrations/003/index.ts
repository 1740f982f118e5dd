import type { Database } from 'better-sqlite3';
import { chooseModels } from './providers.ts';

const STEPS: readonly ((db: Database) => void)[] = [chooseModels];

export function toThirdFormat(db: Database): void {
  for (const step of STEPS) step(db);
}
