import type { Database } from 'better-sqlite3';
import { keepAttachments } from './attachments.ts';
import { keepConversationsInOrder } from './conversations.ts';
import { keepPages } from './pages.ts';
import { chooseModels } from './providers.ts';
import { keepToday } from './today.ts';
import { keepToolCalls } from './tool-calls.ts';

const STEPS: readonly ((db: Database) => void)[] = [
  keepAttachments,
  keepConversationsInOrder,
  keepPages,
  chooseModels,
  keepToday,
  keepToolCalls,
];

export function toThirdFormat(db: Database): void {
  for (const step of STEPS) step(db);
}
