import type { Database } from 'better-sqlite3';
import { keepToolCalls } from './tool-calls.ts';

const STEPS: readonly ((db: Database) => void)[] = [keepToolCalls];

export function toThirdFormat(db: Database): void {
  for (const step of STEPS) step(db);
}
