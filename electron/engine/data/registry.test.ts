import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test, vi } from 'vitest';
import { api } from '#shared/api/index.ts';
import { testEngine } from '../../testing/engine.ts';
import { LIVED, openLivedStore } from '../../testing/fixtures/lived.ts';
import { lastTurnOf, scriptedModel, toolCall } from '../../testing/scripted-model.ts';
import { sqlOn } from '../../testing/sql.ts';
import { TABLES } from './registry.ts';
import { familyOf } from './threads.ts';

const namesIn = (list = '') => list.split(/\s+/).filter(Boolean);

test('the registry names every table and every column, once', () => {
  const inStore = sqlOn(testEngine().ctx).column<string>(
    `SELECT list.name || '.' || info.name FROM pragma_table_list AS list, pragma_table_info(list.name) AS info
     WHERE list.type = 'table' AND list.name NOT LIKE 'sqlite%'`,
  );
  const registered = Object.entries(TABLES).flatMap(([table, { ids, plain, text = {} }]) =>
    [...namesIn(ids), ...namesIn(plain), ...Object.keys(text)].map((column) => `${table}.${column}`),
  );
  expect(registered.sort(), 'Say in data/registry.ts what becomes of each').toEqual(inStore.sort());
});

test('rows that are said to follow others do, and a table that forgetting keeps holds no text that stays', () => {
  const sql = sqlOn(testEngine().ctx);
  const follows = (table) =>
    sql.number(`SELECT count(*) FROM pragma_foreign_key_list(?) WHERE on_delete = 'CASCADE'`, table) +
    sql.number(
      `SELECT count(*) FROM sqlite_schema WHERE type = 'trigger' AND sql LIKE ?`,
      `%AFTER DELETE%DELETE FROM ${table} %`,
    );
  const tables = Object.entries(TABLES);
  expect(
    tables.filter(([name, { forget, incognito }]) => [forget, incognito].includes('follows') && follows(name) === 0),
  ).toEqual([]);
  expect(
    tables.filter(([, { forget, text = {} }]) => forget === 'kept' && Object.values(text).includes('whole')),
  ).toEqual([]);
});

test('an incognito chat with a fork writes only where the registry allows, and closing it leaves no id of it', async () => {
  const t = testEngine({
    model: scriptedModel((request) => {
      if (request.purpose === 'fork' || !lastTurnOf(request).includes('Plan it')) return 'Done.';
      return [
        toolCall('fork', { title: 'Part', task: 'Do a part', wait: true }),
        toolCall('broadcast', { text: 'Soon' }),
      ];
    }),
  });
  const rowsOf = (wanted) =>
    Object.entries(TABLES)
      .filter(([, table]) => wanted(table))
      .map(([name]) => [name, sqlOn(t.ctx).all(`SELECT * FROM "${name}"`)]);
  const never = ({ incognito, ids, text }) => incognito === 'never' && (text ?? ids) !== undefined && ids !== 'id';
  const before = rowsOf(never);
  const { id } = await t.call('conversations.create', { incognito: true });
  await t.call('chat.ask', { threadId: id, text: 'Plan it' });
  const family = familyOf(t.ctx, id).map((thread) => thread.id);
  expect(family).toHaveLength(2);
  expect(rowsOf(never)).toEqual(before);

  await t.call('conversations.close', { id });
  const left = JSON.stringify(rowsOf(() => true));
  expect(family.filter((member) => left.includes(member))).toEqual([]);
  expect((await t.call('spend.summary', {})).today.calls).toBe(3);
});

test('a write announces the topics of its tables, and no others', async () => {
  const t = testEngine({ lifetime: 'short' });
  const heard = [];
  t.subscribe((event) => event.type === 'changed' && heard.push(event.topics.toSorted()));
  await t.call('chat.saveDraft', { key: 'new', text: 'Half a thought' });
  await t.idle();
  await t.call('settings.set', { review: 'manual' });
  await t.idle();
  await t.call('memory.observe', { text: 'The oven is slow', type: 'observation' });
  await t.idle();
  expect(heard).toEqual([['drafts'], ['settings'], ['index', 'memory']]);
});

test('each method that a view shows declares every topic that it reads', async () => {
  const t = openLivedStore();
  const statement = Object.getPrototypeOf(new Sqlite(':memory:').prepare('SELECT 1'));
  const spies = ['all', 'get', 'iterate'].map((name) => vi.spyOn(statement, name));
  onTestFinished(() => spies.forEach((spy) => spy.mockRestore()));
  const viewed = LIVED.answers.filter(({ method }) => api[method].reads);
  const undeclared = new Set();
  for (const { method, input } of viewed) {
    spies.forEach((spy) => spy.mockClear());
    await t.call(method, input);
    const sql = spies.flatMap((spy) => spy.mock.contexts.map(({ source }) => source)).join('\n');
    for (const [, table] of sql.matchAll(/(?:FROM|JOIN) "?(\w+)/g)) {
      const topic = TABLES[table]?.topic;
      if (topic && !api[method].reads.includes(topic)) undeclared.add(`${method} reads ${table}, of ${topic}`);
    }
  }
  expect([...undeclared]).toEqual([]);
  expect(new Set(viewed.map(({ method }) => method)).size).toBeGreaterThan(10);
});
