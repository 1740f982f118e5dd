import type { Database } from 'better-sqlite3';
import { keepAttachments } from './attachments.ts';
import { keepToday } from './today.ts';

const STEPS: readonly ((db: Database) => void)[] = [keepAttachments, keepToday];

export function toThirdFormat(db: Database): void {
  for (const step of STEPS) step(db);
}
