import { deepStrictEqual, ok } from 'node:assert';
import type { Database } from 'better-sqlite3';
import { MIGRATIONS, openDatabase, openStore } from '../../engine/store/index.ts';
import { pastConversation } from '../../testing/builders.ts';
import { portsAt } from './engine.ts';
import { type Scenario, using } from './scenario.ts';

const MESSAGES = 200;

/** Stands in for the next format's migration: it changes the schema, and writes row by row. */
function withNextFormat(step: () => void): typeof MIGRATIONS {
  function next(db: Database): void {
    db.exec('CREATE TABLE copied (seq INTEGER PRIMARY KEY, text TEXT NOT NULL) STRICT');
    const copy = db.prepare('INSERT INTO copied SELECT seq, text FROM memory_block WHERE seq = ?');
    for (let seq = 1; seq <= MESSAGES; seq++) {
      step();
      copy.run(seq);
    }
  }
  return [...MIGRATIONS, next];
}

function countIn(db: Database, table: string): unknown {
  try {
    deepStrictEqual(db.pragma('integrity_check', { simple: true }), 'ok');
    return db.prepare(`SELECT count(*) FROM ${table}`).pluck().get();
  } finally {
    db.close();
  }
}

export const migration: Scenario = {
  prepare: (home) =>
    using(
      home,
      ({ ctx }) =>
        void pastConversation(
          ctx,
          Array.from({ length: MESSAGES }, (_, n) => `Line ${n}`),
        ),
    ),
  work(home, { step }) {
    // As many moments again before it, so that half of the kills are sent as the backup begins.
    for (let moment = 0; moment < MESSAGES; moment++) step();
    openStore(portsAt(home), withNextFormat(step)).close();
    return Promise.resolve();
  },
  verify(home) {
    const ports = portsAt(home);
    deepStrictEqual(
      countIn(
        openStore(
          ports,
          withNextFormat(() => undefined),
        ),
        'copied',
      ),
      MESSAGES,
    );
    const backups = ports.dataFolder.backups().filter(({ reason }) => reason === 'before-migration');
    ok(backups.length > 0, 'no backup was made before the migration');
    for (const { file } of backups) deepStrictEqual(countIn(openDatabase(file), 'memory_block'), MESSAGES);
    return Promise.resolve();
  },
};
