import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DAY, HOUR } from '#shared/time.ts';
import { pastConversation } from '../../testing/builders.ts';
import { testEngine } from '../../testing/engine.ts';
import { filesHolding } from '../../testing/fixtures/bytes.ts';
import { FIXTURE_MEMORY, liveALittle } from '../../testing/fixtures/stores.ts';
import { scratchFolder } from '../../testing/gguf.ts';
import type { Rig } from '../../testing/rig.ts';
import { checkIndexes, sqlOn } from '../../testing/sql.ts';
import { exportedTables } from '../data/export-format.ts';
import { restoreOverDamaged } from './restore.ts';
import { thinnedOut } from './retention.ts';

const rowsOf = ({ ctx }: Rig) =>
  Object.fromEntries(exportedTables(ctx).map(({ name }) => [name, sqlOn(ctx).all(`SELECT * FROM "${name}"`)]));
const recalled = async (t: Rig, cue: string) =>
  (await t.call('recall.search', { cue, tier: 'ltm' })).hits.map((hit) => hit.preview);
const REHEARSAL_AND_ITS_LINK = [FIXTURE_MEMORY, 'I keep two hives of bees'];
const backupsOf = async (t: Rig) => (await t.call('upkeep.backups', {})).backups;
const statesOf = async (t: Rig, repair: boolean) =>
  Object.fromEntries((await t.call('upkeep.check', { repair })).checks.map(({ name, state }) => [name, state]));

test.each(['upkeep.backup', 'upkeep.export'] as const)(
  '%s, then a restore into an empty folder, gives every row back',
  async (method) => {
    const t = testEngine();
    await liveALittle(t);
    const { messages } = pastConversation(t.ctx, ['The newest block, whose seq must not be given again']);
    await t.call('forget.apply', { target: { kind: 'block', id: messages[0].id } });
    await t.idle();
    const file = join(scratchFolder(), 'copy');
    const { bytes, ...contents } = await t.call(method, { file });
    expect(statSync(file).size).toBe(bytes);

    const empty = testEngine();
    expect({ ...(await empty.call('upkeep.restore', { file })), file }).toEqual({ ...contents, previous: null });
    expect(rowsOf(empty)).toEqual(rowsOf(t));
    expect(checkIndexes(empty.ctx)).toEqual([]);
    expect(await recalled(empty, 'rehearsal')).toEqual(REHEARSAL_AND_ITS_LINK);
    expect(pastConversation(empty.ctx, ['Next']).messages[0].seq).toBeGreaterThan(messages[0].seq);
    expect(() => sqlOn(empty.ctx).run(`UPDATE memory_block SET text = 'x' WHERE tier = 'ltm'`)).toThrow(
      'needs a verdict',
    );
    expect(readdirSync(join(file, '..'))).toEqual(['copy']);
  },
);

test('restoring over a store asks first, keeps what it replaces, and another process sees the result at once', async () => {
  const t = testEngine();
  const other = testEngine({ home: t.home });
  const file = join(scratchFolder(), 'copy.db');
  await t.call('memory.remember', { text: 'I keep bees' });
  await t.call('upkeep.backup', { file });
  await t.call('memory.remember', { text: 'I keep goats' });
  expect(await recalled(other, 'goats')).toEqual(['I keep goats']);

  await expect(t.call('upkeep.restore', { file })).rejects.toMatchObject({ code: 'conflict' });
  const { previous } = await t.call('upkeep.restore', { file, replace: true });
  await other.call('memory.remember', { text: 'I keep hens' });
  expect((await recalled(other, 'keep')).sort()).toEqual(['I keep bees', 'I keep hens']);
  await t.call('upkeep.restore', { file: previous, replace: true });
  expect((await recalled(other, 'keep')).sort()).toEqual(['I keep bees', 'I keep goats']);
});

test('a file that is cut short, tampered with, too new or something else restores nothing', async () => {
  const t = testEngine();
  await liveALittle(t);
  const file = join(scratchFolder(), 'copy');
  await t.call('upkeep.backup', { file });
  const backup = readFileSync(file);
  await t.call('upkeep.export', { file, overwrite: true });
  const lines = readFileSync(file, 'utf8').trim().split('\n');
  const before = rowsOf(t);
  for (const [content, code] of [
    [lines.slice(0, -1).join('\n'), 'unreadable-file'],
    [lines.toSpliced(5, 1).join('\n'), 'unreadable-file'],
    [lines.with(5, '{"table":"sqlite_schema","row":{}}').join('\n'), 'unreadable-file'],
    [lines.with(5, '{"table":"mark","row":{"colour":1}}').join('\n'), 'unreadable-file'],
    [lines.with(0, '{"reverie":"export","format":999}').join('\n'), 'store-too-new'],
    ['{"role":"user","content":"Hello"}', 'unknown-format'],
    ['', 'unknown-format'],
    [backup.subarray(0, backup.length / 2), 'unreadable-file'],
    [Buffer.from(backup).fill(7, 100_000, 200_000), 'unreadable-file'],
  ] as const) {
    writeFileSync(file, content);
    await expect(t.call('upkeep.restore', { file, replace: true })).rejects.toMatchObject({ code });
  }
  expect(rowsOf(t)).toEqual(before);
  expect(readdirSync(join(t.home, 'backups'))).toHaveLength(1);
});

test('a backup overwrites no file unless it is told to, and never the store', async () => {
  const t = testEngine();
  const file = join(scratchFolder(), 'letter.txt');
  writeFileSync(file, 'Dear Ana');
  await expect(t.call('upkeep.backup', { file })).rejects.toMatchObject({ code: 'conflict' });
  for (const own of ['memory.db', 'memory.db-wal'])
    await expect(t.call('upkeep.export', { file: join(t.home, own), overwrite: true })).rejects.toThrow(
      'the store itself',
    );
  await expect(t.call('upkeep.backup', { file: join(t.home, 'no', 'such.db') })).rejects.toMatchObject({
    code: 'not-found',
  });
  expect(readFileSync(file, 'utf8')).toBe('Dear Ana');
});

test('one backup is made each day, and the oldest go', async () => {
  const t = testEngine({ settings: { backupsKept: 3 } });
  await t.call('memory.remember', { text: 'I keep bees' });
  for (let halfDay = 0; halfDay < 9; halfDay++) await t.advance(DAY / 2);
  expect((await backupsOf(t)).map(({ at }) => (t.ctx.clock.now() - at) / DAY)).toEqual([0, 1, 2]);
});

test('no backup or export holds an incognito conversation that is open', async () => {
  const t = testEngine();
  await t.call('memory.remember', { text: 'I keep bees' });
  const { id: threadId } = await t.call('conversations.create', { incognito: true });
  await t.call('chat.ask', { text: 'The surprise is a quillfeather', threadId });
  await t.advance(HOUR);
  await t.call('upkeep.backup', { file: join(t.home, 'backups', 'own.db') });
  await t.call('upkeep.export', { file: join(t.home, 'backups', 'own.jsonl') });
  expect(filesHolding(join(t.home, 'backups'), 'I keep bees')).toHaveLength(3);
  expect(filesHolding(join(t.home, 'backups'), 'quillfeather')).toEqual([]);
});

test('a store that has vanished is not replaced in silence, and its backups are not rotated away', async () => {
  const t = testEngine({ settings: { backupsKept: 1 } });
  await t.call('memory.remember', { text: 'I keep bees' });
  await t.advance(HOUR);
  const backups = await backupsOf(t);
  await t.close();
  rmSync(t.ctx.dataFolder.storeFile);
  const next = testEngine({ home: t.home });
  await next.advance(3 * DAY);
  expect(next.events).toContainEqual(expect.objectContaining({ title: 'The store is empty, but there are backups' }));
  expect(await backupsOf(next)).toEqual(backups);
  expect((await statesOf(next, true)).store).toBe('failed');
});

test('the checks find indexes that disagree with the store, and rebuild them only when asked', async () => {
  const t = testEngine();
  await liveALittle(t);
  sqlOn(t.ctx).db.exec(`DELETE FROM block_terms WHERE terms LIKE '%rehears%'; DELETE FROM block_card`);
  sqlOn(t.ctx).db.exec(`INSERT INTO term_index (rowid, terms) VALUES (9999, 'stray')`);
  expect(await statesOf(t, false)).toMatchObject({ store: 'ok', indexes: 'failed', backups: 'ok' });
  expect(await statesOf(t, true)).toMatchObject({ store: 'ok', indexes: 'repaired' });
  expect(await recalled(t, 'rehearsal')).toEqual(REHEARSAL_AND_ITS_LINK);
});

test('damage that shows only as the engine starts is named, and leaves the store free to be set aside', async () => {
  const t = testEngine();
  await t.call('memory.remember', { text: 'I keep bees' });
  await t.advance(HOUR);
  const [{ file }] = await backupsOf(t);
  const { dataFolder } = t.ctx;
  const store = sqlOn(t.ctx);
  const pageBytes = store.number('PRAGMA page_size');
  const pages = store.column<number>(`SELECT rootpage FROM sqlite_schema WHERE tbl_name = 'memory_block' AND rootpage`);
  await t.close();
  const bytes = readFileSync(dataFolder.storeFile);
  for (const page of pages) bytes.fill(7, (page - 1) * pageBytes, page * pageBytes);
  writeFileSync(dataFolder.storeFile, bytes);

  expect(() => testEngine({ home: t.home })).toThrow(expect.objectContaining({ code: 'store-damaged' }));
  await restoreOverDamaged(t.ctx, file);
  expect(await recalled(testEngine({ home: t.home }), 'bees')).toEqual(['I keep bees']);
});

test('a store with one damaged page replaces no copy, by any way of making one', async () => {
  const t = testEngine({ settings: { backupsKept: 1 } });
  await liveALittle(t);
  const file = join(scratchFolder(), 'copy');
  await t.call('upkeep.backup', { file });
  const [good, backups] = [readFileSync(file), await backupsOf(t)];
  const page = sqlOn(t.ctx).number(`SELECT rootpage FROM sqlite_schema WHERE name = 'citation'`);
  await t.close();
  const { storeFile } = t.ctx.dataFolder;
  writeFileSync(storeFile, readFileSync(storeFile).fill(7, (page - 1) * 8192, page * 8192));

  const next = testEngine({ home: t.home, now: t.ctx.clock.now() });
  for (const method of ['upkeep.backup', 'upkeep.export'] as const)
    await expect(next.call(method, { file, overwrite: true })).rejects.toMatchObject({ code: 'store-damaged' });
  await next.advance(2 * DAY);
  expect([readFileSync(file).equals(good), await backupsOf(next)]).toEqual([true, backups]);
});

test('a store that was cut to nothing is noticed with no backup beside it, and overwrites no earlier copy', async () => {
  const t = testEngine();
  const file = join(scratchFolder(), 'copy');
  await t.call('memory.remember', { text: 'The stopcock is under the stairs' });
  await t.call('upkeep.backup', { file });
  const good = readFileSync(file);
  await t.close();
  writeFileSync(t.ctx.dataFolder.storeFile, '');

  const next = testEngine({ home: t.home, now: statSync(file).mtimeMs + HOUR - (statSync(file).mtimeMs % 1) });
  for (const method of ['upkeep.backup', 'upkeep.export'] as const)
    await expect(next.call(method, { file, overwrite: true })).rejects.toThrow('cut to nothing');
  expect((await statesOf(next, true)).store).toBe('failed');
  await next.call('memory.remember', { text: 'I keep bees' });
  await expect(next.call('upkeep.backup', { file, overwrite: true })).rejects.toThrow('one that was lost');
  expect(readFileSync(file).equals(good)).toBe(true);

  await next.call('upkeep.restore', { file, replace: true });
  await next.call('upkeep.backup', { file, overwrite: true });
});

test.skipIf(process.platform === 'win32')(
  'a store that is deleted while open is noticed, and can be saved',
  async () => {
    const t = testEngine();
    await t.call('memory.remember', { text: 'I keep bees' });
    rmSync(t.ctx.dataFolder.storeFile);
    await t.advance(HOUR);
    expect(t.events).toContainEqual(expect.objectContaining({ title: 'The store has gone' }));
    expect((await statesOf(t, false)).store).toBe('failed');
    expect(await t.call('upkeep.backup', { file: join(scratchFolder(), 'copy') })).toMatchObject({ memories: 1 });
  },
);

test('a store that forgetting has emptied has not gone', async () => {
  const t = testEngine();
  const { id } = await t.call('memory.remember', { text: 'I keep bees' });
  await t.advance(HOUR);
  await t.call('forget.apply', { target: { kind: 'block', id } });
  expect([(await t.call('upkeep.backups', {})).loss, (await statesOf(t, false)).store]).toEqual([null, 'ok']);
});

test('every store that a restore replaced is kept, and can be named as the restore named it', async () => {
  const t = testEngine();
  const file = join(scratchFolder(), 'copy');
  await t.call('upkeep.backup', { file });
  const replaced = [];
  for (const animal of ['bees', 'goats', 'hens']) {
    await t.call('memory.remember', { text: `I keep ${animal}` });
    replaced.push((await t.call('upkeep.restore', { file, replace: true })).previous);
  }
  expect((await t.call('upkeep.backups', {})).loss).toBeNull();
  await t.call('upkeep.restore', { file: replaced[0] });
  expect(await recalled(t, 'keep')).toEqual(['I keep bees']);
});

test('a week of backups fits in twice the store, and a packed one comes back whole but for its vectors', async () => {
  const vector = new Float32Array(256).fill(1 / 16);
  const embedder = {
    name: 'flat',
    fingerprint: 'flat',
    dimensions: 256,
    embedQuery: () => Promise.resolve(vector),
    embedDocuments: (texts) => Promise.resolve(texts.map(() => [vector])),
  };
  const t = testEngine({ embedder });
  await liveALittle(t);
  for (let day = 0; day < 7; day++) await t.advance(DAY);
  const { backups, size } = await t.call('upkeep.backups', {});
  expect(backups.map(({ file }) => file.endsWith('.gz'))).toEqual([false, true, true, true, true, true, true]);
  expect(size.backupBytes).toBeLessThan(2 * size.storeBytes);

  const empty = testEngine();
  await empty.call('upkeep.restore', { file: backups[6].file });
  const vectors = ({ ctx }: Rig) => sqlOn(ctx).number('SELECT count(*) FROM block_vector');
  expect([vectors(t) > 0, vectors(empty), checkIndexes(empty.ctx)]).toEqual([true, 0, []]);
  expect(await recalled(empty, 'rehearsal')).toEqual(REHEARSAL_AND_ITS_LINK);

  writeFileSync(backups[6].file, readFileSync(backups[6].file).subarray(0, -20));
  await expect(t.call('upkeep.restore', { file: backups[6].file, replace: true })).rejects.toThrow('is damaged');
});

test('for room the daily backups grow sparse, and a replaced store never gives way', () => {
  const dailies = [0, 1, 2, 3, 4, 5, 6].map((age) => ({
    file: `${age}`,
    reason: 'daily',
    at: (9 - age) * DAY,
    bytes: 1,
  }));
  const backups = [...dailies, { file: 'replaced', reason: 'before-restore', at: DAY, bytes: 1 }];
  const left = (bytes: number, lostAt = 0) => {
    const gone = thinnedOut(backups, { dailies: 7, bytes, lostAt });
    return backups.flatMap((backup) => (gone.includes(backup) ? [] : backup.file)).join(' ');
  };
  expect([left(8), left(5), left(0)]).toEqual(['0 1 2 3 4 5 6 replaced', '0 1 2 6 replaced', '0 6 replaced']);
  expect(left(0, 5 * DAY)).toBe('0 3 4 5 6 replaced');
});
