import type { Database } from 'better-sqlite3';
import { createInitialTables } from './001-initial/index.ts';
import { toSecondFormat } from './002/index.ts';
import { toThirdFormat } from './003/index.ts';

export type Migration = (db: Database) => void;

/** A store's format is how many of these it has had. One that has been released is never changed. */
export const MIGRATIONS: readonly Migration[] = [createInitialTables, toSecondFormat, toThirdFormat];
