import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { LIVED, openLivedStore } from '../../testing/fixtures/lived.ts';
import { sqlOn } from '../../testing/sql.ts';
import { QUERIES } from './query.ts';
import { filterFor, THE_USER } from './visibility.ts';

const ROOT = join(import.meta.dirname, '../..');
const SQL =
  /\b(SELECT\s|INSERT (OR \w+ )?INTO|UPDATE \S+ SET|DELETE FROM|WHERE\s|ORDER BY|PRAGMA\s|IS (NOT )?NULL|json_each|\w = (\?|@\w))/;

function stringsIn(file) {
  const found = [];
  (function visit(node) {
    if (ts.isStringLiteralLike(node) || ts.isTemplateLiteralToken(node)) found.push(node.text);
    ts.forEachChild(node, visit);
  })(ts.createSourceFile(file, readFileSync(join(ROOT, file), 'utf8'), ts.ScriptTarget.Latest));
  return found;
}

const sqlIn = (files) =>
  files.flatMap((file) =>
    stringsIn(file)
      .filter((text) => SQL.test(text))
      .map((text) => `${file}: ${text}`),
  );

test('no fragment of SQL is outside the data layer', () => {
  const source = globSync('{engine,adapters,hosts,main}/**/*.ts', { cwd: ROOT }).filter(
    (file) => !file.endsWith('.test.ts'),
  );
  const { inside, outside } = Object.groupBy(source, (file) =>
    file.startsWith(join('engine', 'data')) ? 'inside' : 'outside',
  );
  expect(sqlIn(outside)).toEqual([]);
  expect(sqlIn(inside).length).toBeGreaterThan(200);
});

/** With those that are put together as they are asked for. */
async function everyQuery() {
  const t = openLivedStore();
  const { bees, chat, verdicts } = LIVED.names;
  for (const asOf of [undefined, LIVED.now]) {
    await t.call('memory.map', { view: { kind: 'overview' }, asOf, filter: { edges: 'none' } });
    await t.call('memory.map', { view: { kind: 'focus', id: bees, depth: 2 }, asOf });
  }
  await t.call('memory.list', { search: 'bees' });
  await t.call('proposals.undo', { id: verdicts.link });
  await t.call('imports.undo', { id: LIVED.names.import });
  await t.call('forget.apply', { target: { kind: 'conversation', id: chat } });
  await t.call('conversations.close', await t.call('conversations.create', { incognito: true }));
  return { db: sqlOn(t.ctx).db, queries: [...QUERIES] };
}

test('every read of blocks, edges or proposals takes an audience', async () => {
  const { queries } = await everyQuery();
  const reads = queries.filter((sql) => /^\s*(SELECT|WITH)/.test(sql));
  const bare = reads.filter((sql) => /(FROM|JOIN|,) "?(memory_block|edge|proposal)\b(?!\.)/.test(sql));
  // Forgetting's search for copies and the check of the indexes give only row numbers and counts, and must miss nothing.
  expect(
    bare.filter(
      (sql) => !/^SELECT (rowid AS row|count\(\*\) FROM (due_|block_|\(SELECT seq FROM block_)).*-- scans$/s.test(sql),
    ),
  ).toEqual([]);
  expect(reads.filter((sql) => sql.includes('visible(')).length).toBeGreaterThan(100);
});

/** Those that grow with what the user has said, imported or approved. */
const LARGE =
  /^(memory_block|block_\w+|source|edge|citation|proposal\w*|verdict|thread|thread_run|answer|model_call|import_(key|name|conversation)|dream_event\w*|vector_signs|embedding_backlog|summary_reach)$/;
/** An index whose first columns have a handful of values narrows next to nothing. */
const BARELY_NARROWED =
  /INDEX (block_by_level \(level=\?( AND tier=\?)?( AND status=\?)?\)|proposal_by_state \(state=\?\)|thread_by_time \(kind=\?\))/;

function faultsInPlan(db, sql) {
  const tableOf = (name) => new RegExp(String.raw`(\w+)\)?(?: AS)? ${name}\b`, 'g');
  const isLarge = (name) => LARGE.test(name) || [...sql.matchAll(tableOf(name))].some(([, table]) => LARGE.test(table));
  const partial = db
    .prepare(`SELECT name FROM sqlite_schema WHERE type = 'index' AND sql LIKE '%WHERE%'`)
    .pluck()
    .all();
  const bare = sql.replace(/'[^']*'|--.*/g, '');
  const named = Object.fromEntries([...bare.matchAll(/@(\w+)/g)].map(([, name]) => [name, null]));
  const plan = db.prepare(`EXPLAIN QUERY PLAN ${sql}`).all(...Array(bare.split('?').length - 1).fill(null), named);
  const isLoop = ({ detail }) => /^(SCAN|SEARCH)/.test(detail);
  const repeats = (step) =>
    plan.some(
      (other) =>
        (other.parent === step.parent && other.id < step.id && isLoop(other)) ||
        (other.id === step.parent && /CORRELATED|RECURSIVE/.test(other.detail)),
    );
  return plan
    .filter((step) => {
      const [, how, name] = /^(SCAN|SEARCH) (\w+)/.exec(step.detail) ?? [];
      if (!name || !isLarge(name) || partial.some((index) => how === 'SCAN' && step.detail.endsWith(index)))
        return false;
      if (how === 'SCAN' || step.detail.includes('AUTOMATIC')) return repeats(step) || !sql.includes('-- scans');
      return BARELY_NARROWED.test(step.detail) && repeats(step);
    })
    .map(({ detail }) => `${detail} in ${sql.replace(/\s+/g, ' ').slice(0, 200)}`);
}

test('no query walks a large table unless it says so, and none does for each row of another', async () => {
  const { db, queries } = await everyQuery();
  const planned = queries.filter((sql) => !sql.startsWith('PRAGMA'));
  const forms = planned.flatMap((sql) =>
    [THE_USER, callerIn('client', 'bakery')].map((audience) => filterFor(audience).narrow(sql)),
  );
  expect([...new Set(forms)].flatMap((sql) => faultsInPlan(db, sql))).toEqual([]);

  expect(faultsInPlan(db, `SELECT id FROM memory_block AS said WHERE text = ?`)).toHaveLength(1);
  const forEachRow = `SELECT 1 FROM json_each(?) CROSS JOIN memory_block AS parent WHERE parent.level = 'episode' AND parent.text = value`;
  expect(faultsInPlan(db, forEachRow)).toHaveLength(1);
});
