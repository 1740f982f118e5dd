import type { Database } from 'better-sqlite3';
import { closeTheGate } from './gate.ts';
import { keepImportsInStep } from './intake.ts';

const STEPS: readonly ((db: Database) => void)[] = [closeTheGate, keepImportsInStep];

export function toSecondFormat(db: Database): void {
  for (const step of STEPS) step(db);
}
