import { deepStrictEqual, ok } from 'node:assert';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { damageIn, withCopy } from '../../engine/data/index.ts';
import { type Migration, MIGRATIONS } from '../../engine/data/migrations/index.ts';
import { openStore } from '../../engine/maintenance/index.ts';
import { fixtureFile } from '../../testing/fixtures/stores.ts';
import { sqlOn } from '../../testing/sql.ts';
import { portsAt } from './engine.ts';
import type { Scenario } from './scenario.ts';

function countIn(file: string): number {
  return withCopy(file, 'read', (copy) => {
    deepStrictEqual(damageIn(copy), []);
    return sqlOn(copy).number('SELECT count(*) FROM memory_block');
  });
}

const MOMENTS = 100;

/** The real migration from format 1, with moments for a kill before its backup and after each of its steps. */
export const migration: Scenario = {
  prepare(home) {
    mkdirSync(home, { recursive: true });
    for (const name of ['memory.db', 'before.db'])
      writeFileSync(join(home, name), brotliDecompressSync(readFileSync(fixtureFile(1))));
    return Promise.resolve();
  },
  work(home, { step }) {
    const moments = (): void => Array.from({ length: MOMENTS }).forEach(() => step());
    const migrations = MIGRATIONS.map((migrate): Migration => (db) => {
      migrate(db);
      moments();
    });
    moments();
    openStore(portsAt(home), { migrations }).close();
    return Promise.resolve();
  },
  verify(home) {
    const ports = portsAt(home);
    openStore(ports).close();
    const backups = ports.dataFolder.backups().filter(({ reason }) => reason === 'before-migration');
    ok(backups.length > 0, 'no backup was made before the migration');
    for (const file of [ports.dataFolder.storeFile, ...backups.map((backup) => backup.file)])
      deepStrictEqual(countIn(file), countIn(join(home, 'before.db')));
    return Promise.resolve();
  },
};
