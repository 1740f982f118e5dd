import { readFileSync, writeFileSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { testEngine } from '../../testing/engine.ts';
import { FIXTURE_MEMORY, fixtureHome } from '../../testing/fixtures/stores.ts';
import { checkIndexes, sqlOn } from '../../testing/sql.ts';
import { openStore } from '../maintenance/index.ts';
import { openDatabase } from './connection.ts';
import { MIGRATIONS } from './migrations/index.ts';

const FORMATS = MIGRATIONS.map((_, index) => index + 1);
const schemaOf = (db) => db.prepare('SELECT type, name, sql FROM sqlite_schema ORDER BY name').all();

async function closedStore() {
  const t = testEngine();
  await t.call('memory.remember', { text: 'I keep bees' });
  await t.close();
  return { ports: t.ctx, file: t.ctx.dataFolder.storeFile };
}

function withRaw(file: string, use) {
  const db = new Sqlite(file);
  try {
    return use(db);
  } finally {
    db.close();
  }
}

test.each(FORMATS)('the fixture store of format %i opens whole, and has the schema of a new store', async (format) => {
  const t = testEngine({ home: fixtureHome(format) });
  expect(schemaOf(sqlOn(t.ctx).db), 'A released migration never changes: add another').toEqual(
    schemaOf(sqlOn(testEngine().ctx).db),
  );
  expect(sqlOn(t.ctx).column('PRAGMA integrity_check')).toEqual(['ok']);
  expect(checkIndexes(t.ctx)).toEqual([]);
  for (const id of sqlOn(t.ctx).column<string>('SELECT id FROM memory_block'))
    expect((await t.call('memory.inspect', { id })).block.id).toBe(id);
  for (const id of sqlOn(t.ctx).column<string>('SELECT id FROM proposal'))
    expect((await t.call('proposals.show', { id })).proposal.id).toBe(id);
  const { hits } = await t.call('recall.search', { cue: 'rehearsal', tier: 'ltm' });
  expect(hits[0].preview).toBe(FIXTURE_MEMORY);
});

test.each([
  [
    'a newer store',
    'store-too-new',
    (file) => withRaw(file, (db) => db.pragma(`user_version = ${MIGRATIONS.length + 1}`)),
  ],
  ["another program's database", 'not-a-store', (file) => withRaw(file, (db) => db.pragma('application_id = 7'))],
  ['a file that is no database', 'not-a-store', (file) => writeFileSync(file, 'Dear diary, '.repeat(1000))],
  ['half of a store', 'store-damaged', (file) => writeFileSync(file, readFileSync(file).subarray(0, 20_000))],
])('%s is refused, and not a byte of it changes', async (_, code, spoil) => {
  const { file } = await closedStore();
  spoil(file);
  const before = readFileSync(file);
  expect(() => openDatabase(file)).toThrow(expect.objectContaining({ code, message: expect.stringContaining(file) }));
  expect(readFileSync(file).equals(before)).toBe(true);
});

test('a store of the format before is backed up, then migrated, once', async () => {
  const { ports } = await closedStore();
  const next = [...MIGRATIONS, (db) => db.exec('CREATE TABLE copied AS SELECT text FROM memory_block')];
  openStore(ports, { migrations: next }).close();
  const { db } = sqlOn({ store: openStore(ports, { migrations: next }) });
  expect(db.prepare('SELECT text FROM copied').pluck().all()).toEqual(['I keep bees']);
  db.close();
  const backups = ports.dataFolder.backups();
  expect(backups.map(({ reason }) => reason)).toEqual(['before-migration']);
  expect(withRaw(backups[0].file, (copy) => copy.pragma('user_version', { simple: true }))).toBe(MIGRATIONS.length);
});

test('a migration that fails halfway leaves the store as it was', async () => {
  const { ports, file } = await closedStore();
  const before = withRaw(file, schemaOf);
  const failing = (db) => db.exec('CREATE TABLE half (a); SELECT * FROM missing');
  expect(() => openStore(ports, { migrations: [...MIGRATIONS, failing] })).toThrow('missing');
  const { db } = sqlOn({ store: openDatabase(file) });
  expect(schemaOf(db)).toEqual(before);
  db.close();
});

test('a commit waits for the disk itself, which on macOS has to be asked for', async () => {
  const { db } = sqlOn({ store: openDatabase((await closedStore()).file) });
  const settings = ['synchronous', 'fullfsync'].map((name) => db.pragma(name, { simple: true }));
  db.close();
  expect(settings).toEqual([2, 1]);
});

test('a full disk gives a plain message, keeps nothing by halves, and all works once there is room', async () => {
  const t = testEngine();
  const { db } = sqlOn(t.ctx);
  const text = Array.from({ length: 2500 }, (_, n) => `w${n}`).join(' ');
  db.pragma(`max_page_count = ${db.pragma('page_count', { simple: true })}`);
  await expect(t.call('memory.remember', { text })).rejects.toMatchObject({
    code: 'disk-full',
    message: expect.stringContaining('Free some space'),
  });
  expect(sqlOn(t.ctx).number('SELECT count(*) FROM proposal')).toBe(0);
  db.pragma('max_page_count = 1000000');
  await t.call('memory.remember', { text });
  expect(checkIndexes(t.ctx)).toEqual([]);
});

test('a store that cannot be written says so, and can still be recalled from', async () => {
  const t = testEngine();
  await t.call('memory.remember', { text: 'I keep bees' });
  await t.idle();
  sqlOn(t.ctx).db.pragma('query_only = ON');
  await expect(t.call('memory.remember', { text: 'I keep goats' })).rejects.toMatchObject({ code: 'read-only' });
  expect((await t.call('recall.search', { cue: 'bees' })).hits).toHaveLength(1);
  sqlOn(t.ctx).db.pragma('query_only = OFF');
});
