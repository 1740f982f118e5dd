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

const rowsOf = ({ ctx }: Rig) =>
  Object.fromEntries(exportedTables(ctx).map(({ name }) => [name, sqlOn(ctx).all(`SELECT * FROM "${name}"`)]));
const recalled = async (t: Rig, cue: string) =>
  (await t.call('recall.search', { cue, tier: 'ltm' })).hits.map((hit) => hit.preview);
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
    expect(await recalled(empty, 'rehearsal')).toEqual([FIXTURE_MEMORY]);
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
  expect((await statesOf(next, true)).store).toBe('warning');
});

test('the checks find indexes that disagree with the store, and rebuild them only when asked', async () => {
  const t = testEngine();
  await liveALittle(t);
  sqlOn(t.ctx).db.exec(`DELETE FROM block_terms WHERE terms LIKE '%rehears%'; DELETE FROM block_card`);
  sqlOn(t.ctx).db.exec(`INSERT INTO term_index (rowid, terms) VALUES (9999, 'stray')`);
  expect(await statesOf(t, false)).toMatchObject({ store: 'ok', indexes: 'failed', backups: 'ok' });
  expect(await statesOf(t, true)).toMatchObject({ store: 'ok', indexes: 'repaired' });
  expect(await recalled(t, 'rehearsal')).toEqual([FIXTURE_MEMORY]);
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
