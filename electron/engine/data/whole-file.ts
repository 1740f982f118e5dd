import type { Contents } from '#shared/api/upkeep.ts';
import { hasCode } from '#shared/errors.ts';
import type { Block } from '#shared/memory.ts';
import type { TextTest } from '../text/index.ts';
import { blockAt, newestSeq } from './blocks.ts';
import { checkFormat, connect, liftTriggers, withCopy } from './connection.ts';
import { explainStoreError, notAStore } from './errors.ts';
import { blockCounts } from './library.ts';
import { newestProposalSeq } from './proposals.ts';
import { column, exists, stream, write } from './query.ts';
import { TABLES } from './registry.ts';
import { rebuildWordIndex } from './search-index.ts';
import { connectionOf, type WithStore } from './store.ts';
import { countConversations, eraseIncognitoRows, incognitoChats } from './threads.ts';
import { type Audience, BOOKKEEPING } from './visibility.ts';

const PAGES_PER_STEP = 256;

export function contentsOf(ctx: WithStore): Contents {
  const counts = blockCounts(ctx, BOOKKEEPING);
  const count = (wanted: (kind: (typeof counts)[number]) => boolean): number =>
    counts.filter(wanted).reduce((sum, kind) => sum + kind.count, 0);
  return {
    conversations: countConversations(ctx),
    messages: count(({ level }) => level === 'message'),
    memories: count(({ tier }) => tier === 'ltm'),
  };
}

export function isEmpty(ctx: WithStore): boolean {
  return newestSeq(ctx, BOOKKEEPING) + newestProposalSeq(ctx, BOOKKEEPING) === 0;
}

// Its health

/** The first few things that SQLite finds wrong. `quick` does not compare a table with its indexes. */
export function damageIn(ctx: WithStore, depth: 'quick' | 'integrity'): string[] {
  return column<string>(`PRAGMA main.${depth}_check(5)`)(ctx).filter((line) => line !== 'ok');
}

export const hasBrokenReferences = exists('SELECT 1 FROM pragma_foreign_key_check');

export function rebuildTableIndexes(ctx: WithStore): void {
  connectionOf(ctx).db.exec('REINDEX');
}

// Its bytes

/** Rewrites every page. Secure deletion zeroes a row, but not the copies left by a page that once split under it. */
export function vacuum(ctx: WithStore): void {
  const { db } = connectionOf(ctx);
  // The work is as large as the store, so it must not be held in memory.
  db.pragma('temp_store = FILE');
  try {
    db.exec('VACUUM');
  } finally {
    db.pragma('temp_store = MEMORY');
  }
}

/** Deleted text stays in the write-ahead log until that is emptied. False if another program is reading it. */
export function emptyLog(ctx: WithStore): boolean {
  return connectionOf(ctx).db.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) === 0;
}

/** Whether any text in it passes a test: in any column, since a copy may be of an older format. */
export function holdsAnywhere(ctx: WithStore, holds: TextTest): boolean {
  return column<string>(`SELECT name FROM pragma_table_list WHERE type = 'table' AND strict`)(ctx).some((table) =>
    Iterator.from(stream<object>(`SELECT * FROM "${table}" -- scans`)(ctx)).some((fields) =>
      Object.values(fields).some((field) => typeof field === 'string' && holds(field)),
    ),
  );
}

const births = stream<Pick<Block, 'seq' | 'storedAt'>, [Audience]>(
  'SELECT seq, storedAt FROM visible(memory_block) -- scans',
);

/** Whether a copy holds blocks, and none that this store has. */
export function isOfAnotherStore(ctx: WithStore, copy: WithStore): boolean {
  const shared = Iterator.from(births(copy, BOOKKEEPING)).some(
    ({ seq, storedAt }) => blockAt(ctx, BOOKKEEPING, seq)?.storedAt === storedAt,
  );
  return !shared && newestSeq(copy, BOOKKEEPING) > 0;
}

// Copying it

/** Makes a copy one self-contained file, without the incognito conversations that were open. */
function finishCopy(copy: WithStore): void {
  connectionOf(copy).db.exec('PRAGMA journal_mode = DELETE; PRAGMA foreign_keys = ON');
  const open = incognitoChats(copy);
  for (const id of open) eraseIncognitoRows(copy, id);
  if (open.length > 0) vacuum(copy);
}

/** In steps, between which others can write. `onStep` is told the share that is done, and stops it by throwing. */
export async function copyInSteps(ctx: WithStore, draft: string, onStep: (share: number) => void): Promise<void> {
  let pages = PAGES_PER_STEP;
  let left = Infinity;
  await connectionOf(ctx).db.backup(draft, {
    progress({ remainingPages, totalPages }) {
      onStep(1 - remainingPages / totalPages);
      // Another connection's write starts the copy again, so the steps grow until it gets through.
      if (remainingPages >= left) pages *= 2;
      left = remainingPages;
      return pages;
    },
  });
  withCopy(draft, 'write', finishCopy);
}

export function copyAtOnce(ctx: WithStore, draft: string): void {
  connectionOf(ctx).db.prepare('VACUUM INTO ?').run(draft);
  withCopy(draft, 'write', finishCopy);
}

/** Page for page, so that damage in it can be found. */
export async function copyBackup(file: string, draft: string): Promise<void> {
  const db = connect(file, { readonly: true, fileMustExist: true });
  try {
    if (checkFormat(db, file) === 0) throw notAStore(file);
    await db.backup(draft);
  } finally {
    db.close();
  }
}

// Replacing it

/** For a copy: the processes that held its threads know nothing of them now. */
export function releaseEveryThread(ctx: WithStore): void {
  connectionOf(ctx).db.exec(`
    DELETE FROM host;
    UPDATE thread_run SET endedAt = startedAt WHERE endedAt IS NULL;
    UPDATE thread SET state = iif(state = 'running', 'suspended', state), hostId = NULL, runId = NULL
    WHERE state IN ('queued', 'running', 'suspended')`);
}

const raiseGeneration = write('UPDATE generation SET number = number + 1');

/** One transaction on the open store, so that every process sees all of the old or all of the new. */
export function replaceWith(ctx: WithStore, draft: string, beforeCommit: () => void): void {
  const { db } = connectionOf(ctx);
  const tables = Object.keys(TABLES).filter((name) => TABLES[name]?.export !== 'local');
  db.prepare('ATTACH ? AS staged').run(draft);
  db.pragma('foreign_keys = OFF');
  try {
    ctx.store.transaction(() => {
      // With the triggers gone, the indexes are copied like any table, and the gate lets history in as it was.
      const putBack = liftTriggers(db);
      for (const name of [...tables, 'sqlite_sequence'])
        db.exec(`DELETE FROM main."${name}"; INSERT INTO main."${name}" SELECT * FROM staged."${name}"`);
      rebuildWordIndex(ctx);
      putBack();
      raiseGeneration(ctx);
      beforeCommit();
    });
  } finally {
    db.pragma('foreign_keys = ON');
    db.exec('DETACH staged');
  }
}

/** Whether some process has the file open. */
export function isInUse(file: string): boolean {
  const db = connect(file, { timeout: 0 });
  try {
    db.exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK');
    return false;
  } catch (error) {
    // Any other complaint is of its damage.
    return hasCode(explainStoreError(error, file), 'store-busy');
  } finally {
    db.close();
  }
}
