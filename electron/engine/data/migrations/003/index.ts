import type { Database } from 'better-sqlite3';
import { keepConversationsInOrder } from './conversations.ts';

const STEPS: readonly ((db: Database) => void)[] = [keepConversationsInOrder];

export function toThirdFormat(db: Database): void {
  for (const step of STEPS) step(db);
}
