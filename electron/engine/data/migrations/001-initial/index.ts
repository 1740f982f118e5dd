import type { Database } from 'better-sqlite3';
import { agent } from './agent.ts';
import { capture } from './capture.ts';
import { clients } from './clients.ts';
import { consolidation } from './consolidation.ts';
import { dream } from './dream.ts';
import { explore } from './explore.ts';
import { forget } from './forget.ts';
import { imports } from './imports.ts';
import { memory } from './memory.ts';
import { recall } from './recall.ts';
import { review } from './review.ts';
import { spend } from './spend.ts';
import { threads } from './threads.ts';

export function createInitialTables(db: Database): void {
  for (const tables of [
    threads,
    memory,
    review,
    agent,
    spend,
    recall,
    imports,
    consolidation,
    capture,
    dream,
    explore,
    clients,
    forget,
  ])
    db.exec(tables);
}
