import { join } from 'node:path';
import { expect, test } from 'vitest';
import { draftOf } from '#shared/proposal.ts';
import { HOUR } from '#shared/time.ts';
import { testEngine } from '../../testing/engine.ts';
import { fixtureHome } from '../../testing/fixtures/stores.ts';
import { creating, queued } from '../../testing/proposals.ts';
import { checkIndexes, sqlOn } from '../../testing/sql.ts';
import { createByVerdict, insertEdge } from '../memory/index.ts';
import { TERMS_VERSION } from '../text/index.ts';
import { deleteBlock, findBlock } from './blocks.ts';
import { connect, openDatabase } from './connection.ts';
import { writeMark } from './marks.ts';
import { MIGRATIONS } from './migrations/index.ts';
import { countHolders, TERMS_VERSION_MARK, unindexedTail } from './search-index.ts';
import { THE_USER } from './visibility.ts';
import { hasBrokenReferences } from './whole-file.ts';

async function withMemory() {
  const t = testEngine();
  const older = await t.call('memory.remember', { text: 'I play the oboe' });
  const { id } = await t.call('memory.remember', { text: 'I keep bees' });
  const rejected = await t.call('proposals.reject', { id: queued(t.ctx, creating('I like olives')) });
  return { t, id, sql: sqlOn(t.ctx), verdicts: [null, 'made-up', older.verdictId, rejected.verdictId] };
}

test('the store refuses a memory, or a change to one, under any verdict but the approval being given', async () => {
  const { t, id, sql, verdicts } = await withMemory();
  for (const verdictId of verdicts) {
    expect(() =>
      sql.run(`UPDATE memory_block SET text = 'I keep goats', verdictId = ? WHERE id = ?`, verdictId, id),
    ).toThrow('needs a verdict');
    expect(() => createByVerdict(t.ctx, verdictId, { level: 'core', type: 'fact', text: 'I keep goats' })).toThrow(
      'needs a verdict',
    );
  }
  const [fromId, toId] = sql.column(`SELECT id FROM memory_block WHERE tier = 'ltm'`);
  expect(() =>
    insertEdge(t.ctx, { fromId, toId, type: 'related', state: 'approved', reason: null, verdictId: 'made-up' }),
  ).toThrow('FOREIGN KEY');
  expect(() => sql.run('DELETE FROM verdict')).toThrow('FOREIGN KEY');
});

test('only forgetting deletes a memory, or its history', async () => {
  const { t, id, sql } = await withMemory();
  expect(() => deleteBlock(t.ctx, id)).toThrow('only forgetting');
  expect(() => sql.run('DELETE FROM block_version')).toThrow('only forgetting');
  await t.call('forget.apply', { target: { kind: 'block', id } });
  expect(findBlock(t.ctx, THE_USER, id)).toBeUndefined();
});

test('forgetting the memory that a proposal was merged into leaves what was split off it, with its verdict', async () => {
  const t = testEngine();
  const { id: targetId } = await t.call('memory.remember', { text: 'I keep bees' });
  const id = queued(t.ctx, creating('I have two hives and an oboe'));
  await t.call('proposals.mergeInto', { id, targetId });
  await t.call('proposals.edit', {
    id,
    drafts: ['I keep two hives', 'I have an oboe'].map((text) => draftOf({ text })),
  });
  const { blockIds } = await t.call('proposals.approve', { id });
  await t.call('forget.apply', { target: { kind: 'block', id: targetId } });
  expect((await t.call('memory.inspect', { id: blockIds[1] })).versions).toMatchObject([
    { text: 'I have an oboe', by: 'user' },
  ]);
});

test('a memory whose verdict format 1 lost opens with a blank one', async () => {
  const home = fixtureHome(1);
  const old = connect(join(home, 'memory.db'));
  old.exec('PRAGMA foreign_keys = ON; DELETE FROM proposal');
  old.close();
  const t = testEngine({ home });
  expect(hasBrokenReferences(t.ctx)).toBe(false);
  const [{ id }] = (await t.call('memory.core', {})).blocks;
  await t.call('memory.edit', { id, text: 'I keep three hives' });
  expect((await t.call('memory.inspect', { id })).versions).toHaveLength(3);
});

test('a migration can update a block', () => {
  const file = join(fixtureHome(1), 'memory.db');
  const shout = (db) => db.exec(`UPDATE memory_block SET text = 'Zebras' WHERE level = 'message'`);
  const store = openDatabase(file, { migrations: [...MIGRATIONS, shout] });
  expect(checkIndexes({ store })).toEqual([]);
  expect(
    countHolders({ store }, 'zebra') + unindexedTail({ store }).filter(({ terms }) => terms.includes('zebra')).length,
  ).toBeGreaterThan(0);
  store.close();
});

test('an index from other text rules is built again in the background', async () => {
  const t = testEngine();
  await t.call('memory.remember', { text: 'I keep bees' });
  sqlOn(t.ctx).db.exec(`DELETE FROM block_terms; INSERT INTO block_terms SELECT seq, ' BEES ' FROM memory_block`);
  writeMark(t.ctx, TERMS_VERSION_MARK, TERMS_VERSION - 1);
  expect((await t.call('recall.search', { cue: 'keeping' })).hits).toEqual([]);
  await t.advance(HOUR);
  expect((await t.call('recall.search', { cue: 'keeping' })).hits).toHaveLength(1);
});
