import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ReverieError } from '#shared/errors.ts';
import { MINUTE } from '#shared/time.ts';
import { pastConversation } from '../../../testing/builders.ts';
import { testEngine } from '../../../testing/engine.ts';
import type { Rig } from '../../../testing/rig.ts';
import { checkIndexes, sqlOn } from '../../../testing/sql.ts';
import { indexInBulk, nameHash, THE_USER } from '../../data/index.ts';
import { seededRandom } from '../../kernel/index.ts';
import { takeNote } from '../../memory/index.ts';
import type { Embedder } from '../../ports/embedder.ts';
import { similarTo } from '../similar.ts';
import { compileScanner } from './hamming.ts';
import { REBUILD_INDEXES } from './rebuild.ts';
import { vectorOf } from './vectors.ts';

/** Texts of the same length mean the same to it, so a hit by meaning cannot be mistaken for one by words. */
function lengthEmbedder(fingerprint = 'one', onTexts: (texts: readonly string[]) => void = () => undefined): Embedder {
  const embed = (text: string) => {
    const random = seededRandom(nameHash(`${fingerprint} ${text.length}`));
    return Float32Array.from({ length: 256 }, () => (random() < 0.5 ? -1 : 1) / 16);
  };
  return {
    name: fingerprint,
    fingerprint,
    dimensions: 256,
    embedQuery: (text) => Promise.resolve(embed(text)),
    async embedDocuments(texts) {
      onTexts(texts);
      return Promise.resolve(texts.map((text) => text.split('|').map(embed)));
    },
  };
}

const numbered = (count: number) => Array.from({ length: count }, (_, n) => `Remark number ${n}`);
const first = async (t: Rig, cue: string) => (await t.call('recall.search', { cue })).hits[0]?.preview;

test.each([16, 48, 128])(
  'the scanner counts the bits that differ, and sums by those that are set, in rows of %i bytes',
  async (width) => {
    const random = seededRandom(width);
    const row = () => Uint8Array.from({ length: width }, () => random() * 256);
    const query = row();
    const rows = [query, query.map((byte) => ~byte), ...Array.from({ length: 1500 }, row)];
    const signs = (await compileScanner(width))();
    for (const each of rows) signs.append(each);
    const differing = (each: Uint8Array) =>
      each.reduce((sum, byte, at) => sum + (byte ^ (query[at] ?? 0)).toString(2).replaceAll('0', '').length, 0);
    expect([...signs.distancesFrom(query)]).toEqual(rows.map(differing));

    const components = Int8Array.from({ length: 8 * width - 5 }, () => random() * 254 - 127);
    const some = rows.slice(0, 20);
    const whereSet = (each: Uint8Array) =>
      components.reduce((sum, component, axis) => sum + component * (((each[axis >> 3] ?? 0) >> (axis & 7)) & 1), 0);
    const sumOf = signs.summing(components);
    expect(some.map((_, at) => sumOf(at))).toEqual(some.map(whereSet));
  },
);

test('whatever another process adds, changes or deletes, the indexes agree and a search sees it', async () => {
  const t = testEngine({ embedder: lengthEmbedder() });
  const other = testEngine({ home: t.home, embedder: lengthEmbedder(), lifetime: 'short' });
  const store = sqlOn(other.ctx);
  const pick = (n: number) => `(SELECT seq FROM memory_block ORDER BY seq * ${n} % 97 LIMIT 1)`;
  const writes = [
    (n: number) => pastConversation(other.ctx, numbered(n)),
    (n: number) => indexInBulk(other.ctx, () => pastConversation(other.ctx, numbered(n))),
    (n: number) => store.run(`UPDATE memory_block SET text = 'Altered ${n}' WHERE seq = ${pick(n)}`),
    (n: number) => store.run(`UPDATE memory_block SET scope = 'elsewhere' WHERE seq = ${pick(n)}`),
    (n: number) =>
      store.run(`UPDATE memory_block SET status = ? WHERE seq = ${pick(n)}`, ['active', 'unlisted', 'archived'][n % 3]),
    (n: number) => store.run(`DELETE FROM memory_block WHERE seq = ${pick(n)}`),
    (n: number) =>
      store.run(`DELETE FROM thread WHERE id = (SELECT threadId FROM memory_block WHERE seq = ${pick(n)})`),
    () => other.call('recall.embedBacklog', {}),
  ];
  const random = seededRandom(3);
  for (let step = 0; step < 70; step++) {
    await writes[Math.floor(random() * writes.length)]?.(Math.floor(random() * 50));
    const { hits } = await t.call('recall.search', { cue: 'remark altered', k: 1000, scope: 'here' });
    const visible = store.column<string>(`SELECT id FROM memory_block WHERE status = 'active' AND scope IS NULL`);
    expect(hits.map(({ id }) => id).sort()).toEqual(visible.sort());
    expect(checkIndexes(t.ctx)).toEqual([]);
  }
});

test.each([0, 300])('a deleted word leaves no byte in the store, with %i blocks written after it', async (later) => {
  const t = testEngine();
  const { thread } = pastConversation(t.ctx, ['My locker word is zorvantix']);
  pastConversation(t.ctx, numbered(later));
  const inFile = () => {
    sqlOn(t.ctx).db.pragma('wal_checkpoint(TRUNCATE)');
    return readFileSync(t.ctx.dataFolder.storeFile).includes('orvantix');
  };
  expect([inFile(), await first(t, 'zorvantix')]).toEqual([true, 'My locker word is zorvantix']);
  sqlOn(t.ctx).run('DELETE FROM thread WHERE id = ?', thread.id);
  expect([inFile(), await first(t, 'zorvantix')]).toEqual([false, undefined]);
});

test.each([
  'DELETE FROM block_terms WHERE seq = 5',
  `INSERT INTO term_index (term_index) VALUES ('delete-all')`,
  'DELETE FROM block_card WHERE seq = 5',
  'DELETE FROM embedding_backlog',
  `INSERT INTO block_vector (seq, vector) VALUES (9999, x'00')`,
])('the check notices, and a rebuild mends: %s', async (damage) => {
  const t = testEngine();
  pastConversation(t.ctx, numbered(200));
  sqlOn(t.ctx).run(damage);
  expect(checkIndexes(t.ctx)).not.toEqual([]);
  await t.ctx.maintain(REBUILD_INDEXES, null);
  expect(checkIndexes(t.ctx)).toEqual([]);
  expect(await first(t, 'number 4')).toBe('Remark number 4');
});

test('the backlog starts by itself when a model arrives: notes first, then the newest', async () => {
  const t = testEngine();
  takeNote(t.ctx, { type: 'observation', origin: 'agent', text: 'A note' });
  pastConversation(t.ctx, numbered(50));
  await t.idle();
  const seen: string[] = [];
  t.models.embedder = lengthEmbedder('one', (texts) => seen.push(...texts));
  await t.call('settings.set', { embeddingModel: 'light' });
  await t.advance(1000);
  expect([...new Set(seen)]).toEqual(['A note', ...numbered(50).reverse()]);
  expect(await t.call('recall.status', {})).toEqual({ model: 'one', embedded: 51, unembedded: 0 });
  expect(t.events.findLast(({ type }) => type === 'recall.progress')).toMatchObject({ done: 51, total: 51 });
});

test('an interrupted reindex resumes, and embeds nothing twice', async () => {
  const seen: string[] = [];
  const broken = lengthEmbedder('one', (texts) => {
    if (seen.length > 0) throw new ReverieError('model-crashed', 'It crashed.');
    seen.push(...texts);
  });
  const t = testEngine({ embedder: lengthEmbedder(), lifetime: 'short' });
  pastConversation(t.ctx, numbered(100));
  await t.call('recall.embedBacklog', {});
  t.models.embedder = broken;
  await expect(t.call('recall.reindex', {})).rejects.toThrow('It crashed.');
  t.crash();
  const again = testEngine({ home: t.home, embedder: lengthEmbedder('one', (texts) => seen.push(...texts)) });
  expect(await again.call('recall.reindex', {})).toMatchObject({ embedded: 100, unembedded: 0 });
  expect(seen.sort()).toEqual(numbered(100).sort());
});

test('a text that the model cannot take holds up no other, and is still found by its words', async () => {
  const embedder = lengthEmbedder('one', (texts) => {
    if (texts.includes('Poison ivy')) throw new Error('Too much.');
  });
  const t = testEngine({ embedder });
  pastConversation(t.ctx, ['Before', 'Poison ivy', 'After']);
  await t.advance(MINUTE);
  expect(await t.call('recall.status', {})).toMatchObject({ embedded: 2, unembedded: 1 });
  expect(await first(t, 'ivy')).toBe('Poison ivy');
});

test('a text that is changed while it is being embedded does not keep the old vector', async () => {
  const t = testEngine();
  pastConversation(t.ctx, ['Short', 'Others']);
  const change = () => sqlOn(t.ctx).run(`UPDATE memory_block SET text = 'Rather longer' WHERE text = 'Short'`);
  t.models.embedder = lengthEmbedder('one', change);
  await t.call('recall.embedBacklog', {});
  expect((await similarTo(t.ctx, 'x'.repeat(13), { audience: THE_USER }))[0]?.similarity).toBeCloseTo(1);
});

test("another model's vectors of the same size are never compared, and words serve until they are replaced", async () => {
  const t = testEngine({ embedder: lengthEmbedder('one'), lifetime: 'short' });
  const id = pastConversation(t.ctx, ['Bees|in one long chunk', 'A different length']).messages[0]?.id ?? '';
  await t.call('recall.embedBacklog', {});
  expect(await first(t, 'xxxx')).toBe('Bees|in one long chunk');
  t.models.embedder = lengthEmbedder('two');
  expect(vectorOf(t.ctx, THE_USER, id)).toBeNull();
  expect(await t.call('recall.search', { cue: 'xxxx' })).toMatchObject({ hits: [], unembedded: 2 });
  expect(await first(t, 'bees')).toBe('Bees|in one long chunk');
  await t.call('recall.embedBacklog', {});
  expect(await first(t, 'xxxx')).toBe('Bees|in one long chunk');
  expect(sqlOn(t.ctx).number('SELECT count(*) FROM block_vector')).toBe(3);
});

test('a failing model leaves recall to words, and it says so', async () => {
  const t = testEngine({ embedder: { ...lengthEmbedder(), embedQuery: () => Promise.reject(new Error('No.')) } });
  pastConversation(t.ctx, ['I keep bees']);
  expect(await t.call('recall.search', { cue: 'bees' })).toMatchObject({
    lexicalOnly: true,
    hits: [{ preview: 'I keep bees' }],
  });
});

test('a search answers while another process holds the write lock, and by words it asks nothing of the model', async () => {
  const t = testEngine({ lifetime: 'short' });
  await t.call('memory.remember', { text: 'I keep bees' });
  await t.idle();
  const { db } = sqlOn(testEngine({ home: t.home, lifetime: 'short' }).ctx);
  const asked: string[] = [];
  const embedder = lengthEmbedder();
  t.models.embedder = { ...embedder, embedQuery: (text) => (asked.push(text), embedder.embedQuery(text)) };
  db.exec('BEGIN IMMEDIATE');
  expect((await t.call('recall.context', { cue: 'bees', lexicalOnly: true })).text).toContain('I keep bees');
  expect(asked).toEqual([]);
  expect(await first(t, 'bees')).toBe('I keep bees');
  db.exec('ROLLBACK');
});

test('a long turn that opens with what is asked comes before one that touches on it further down', async () => {
  const t = testEngine({ embedder: lengthEmbedder(), lifetime: 'short' });
  const cue = 'x'.repeat(100);
  const opensWithIt = `${'a'.repeat(100)}\n\n${'b'.repeat(400)}`;
  const touchesOnIt = `${'c'.repeat(150)}\n\n${'d'.repeat(400)}|${'e'.repeat(100)}`;
  for (const text of [opensWithIt, touchesOnIt, ...numbered(12)]) pastConversation(t.ctx, [text]);
  await t.call('recall.embedBacklog', {});
  const [best, next] = (await t.call('recall.search', { cue })).hits;
  expect([best?.preview[0], next?.preview[0]]).toEqual(['a', 'c']);
  expect([best?.signals.semantic, next?.signals.semantic]).toEqual([1, 1]);
});
