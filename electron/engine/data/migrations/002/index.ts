import type { Database } from 'better-sqlite3';
import { keepClientsApart } from './clients.ts';
import { keepFindings } from './findings.ts';
import { closeTheGate } from './gate.ts';
import { keepImportsInStep } from './intake.ts';
import { knowTheUser } from './knowing.ts';
import { keepPrivate } from './privacy.ts';
import { keepReplies } from './replies.ts';

const STEPS: readonly ((db: Database) => void)[] = [
  closeTheGate,
  keepReplies,
  keepClientsApart,
  keepImportsInStep,
  keepFindings,
  knowTheUser,
  keepPrivate,
];

export function toSecondFormat(db: Database): void {
  for (const step of STEPS) step(db);
}
