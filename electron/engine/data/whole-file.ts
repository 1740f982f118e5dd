import type { Contents } from '#shared/api/upkeep.ts';
import { hasCode } from '#shared/errors.ts';
import { newestSeq } from './blocks.ts';
import { chooseGrant, clientRows } from './clients.ts';
import { checkFormat, connect, liftTriggers, withCopy } from './connection.ts';
import { wordIndexKeepsDeleted } from './erasing.ts';
import { explainStoreError, notAStore } from './errors.ts';
import { blockCounts } from './library.ts';
import { newestProposalSeq } from './proposals.ts';
import { amount, column, exists, value, write } from './query.ts';
import { TABLES } from './registry.ts';
import { rebuildWordIndex } from './search-index.ts';
import { connectionOf, type WithStore } from './store.ts';
import { countConversations, eraseIncognitoRows, incognitoChats } from './threads.ts';
import { BOOKKEEPING } from './visibility.ts';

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

/** The first few things that SQLite finds wrong.  */
export function damageIn(ctx: WithStore): string[] {
  return column<string>('PRAGMA main.integrity_check(5)')(ctx).filter((line) => line !== 'ok');
}

export const hasBrokenReferences = exists('SELECT 1 FROM pragma_foreign_key_check');

export function rebuildTableIndexes(ctx: WithStore): void {
  connectionOf(ctx).db.exec('REINDEX');
}

/** Whether a restore would accept it. */
export function isSound(copy: WithStore): boolean {
  const { db } = connectionOf(copy);
  return checkFormat(db, db.name) > 0 && damageIn(copy).length === 0 && !hasBrokenReferences(copy);
}

/** Damage to an index loses nothing, so it does not stand in a backup's way. False if there is other damage. */
export function mendIndexes(copy: WithStore): boolean {
  rebuildTableIndexes(copy);
  rebuildWordIndex(copy);
  return isSound(copy);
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

export const storeBytes = amount('SELECT page_count * page_size FROM pragma_page_count, pragma_page_size');
/** It differs after any write, by this connection or another. */
export const storeVersion = value<string>(`SELECT data_version || ':' || total_changes() FROM pragma_data_version`);

// Copying it

/** Makes a copy one self-contained file, with no open incognito conversation and no remains of anything deleted. */
export function finishCopy(copy: WithStore): void {
  connectionOf(copy).db.exec('PRAGMA journal_mode = DELETE; PRAGMA foreign_keys = ON');
  for (const id of incognitoChats(copy)) eraseIncognitoRows(copy, id);
  if (wordIndexKeepsDeleted(copy)) rebuildWordIndex(copy);
  vacuum(copy);
}

/** They are much of a store, do not compress, and are made again after a restore. */
export function leaveOutVectors(copy: WithStore): void {
  connectionOf(copy).db.exec(`
    INSERT OR IGNORE INTO embedding_backlog (seq, urgent)
    SELECT seq, level IN ('knowledge', 'core') FROM memory_block WHERE seq IN (SELECT seq FROM block_vector);
    DELETE FROM vector_signs; DELETE FROM block_vector`);
}

/** A reply in the making holds its prompt. In a copy, it starts again if that is ever restored. */
export function dropEveryTurn(copy: WithStore): void {
  connectionOf(copy).db.exec(`
    UPDATE thread SET state = 'queued' WHERE state = 'waiting' AND id IN (SELECT threadId FROM turn);
    DELETE FROM turn`);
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
}

export function copyAtOnce(ctx: WithStore, draft: string): void {
  connectionOf(ctx).db.prepare('VACUUM INTO ?').run(draft);
  withCopy(draft, 'write', (copy) => {
    // The store waits for this, so the file is written again only if something must leave it.
    if (incognitoChats(copy).length > 0 || wordIndexKeepsDeleted(copy)) finishCopy(copy);
    else connectionOf(copy).db.pragma('journal_mode = DELETE');
  });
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
      // A grant is a setting of today's, and an older copy must not widen it.
      const grants = clientRows(ctx);
      for (const name of [...tables, 'sqlite_sequence'])
        db.exec(`DELETE FROM main."${name}"; INSERT INTO main."${name}" SELECT * FROM staged."${name}"`);
      for (const { id, chosen } of grants) if (chosen !== null) chooseGrant(ctx, id, chosen);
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
