import { chmodSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HOUR } from '#shared/time.ts';
import { locate } from '../../hosts/wiring/paths.ts';
import { testEngine } from '../../testing/engine.ts';
import { scratchFolder } from '../../testing/gguf.ts';
import { explainWriteError } from './errors.ts';
import { openDataFolder } from './index.ts';

const hasModes = process.platform !== 'win32';
const open = (home: string) => openDataFolder(locate({ REVERIE_HOME: home }));
const isShared = (path: string) => (statSync(path).mode & 0o077) !== 0;

test.runIf(hasModes)('nothing in the data folder can be opened by another user', async () => {
  const home = scratchFolder();
  chmodSync(home, 0o755);
  const t = testEngine({ home, settings: { web: false } });
  await t.call('memory.remember', { text: 'I keep bees' });
  await t.advance(HOUR);
  await t.call('upkeep.export', { file: join(home, 'all.jsonl') });
  t.ctx.log('started');
  const names = readdirSync(home, { recursive: true, encoding: 'utf8' });
  expect(names).toEqual(expect.arrayContaining(['memory.db-wal', 'backups', join('logs', 'reverie.log')]));
  expect(['.', ...names].filter((name) => isShared(join(home, name)))).toEqual([]);
});

test.runIf(hasModes)(
  'a folder that holds other things keeps its permissions, until the checks are asked to repair',
  async () => {
    const home = scratchFolder();
    chmodSync(home, 0o755);
    writeFileSync(join(home, 'letter.txt'), 'Dear Ana');
    const t = testEngine({ home });
    expect([isShared(home), isShared(join(home, 'memory.db'))]).toEqual([true, false]);
    await t.call('upkeep.check', {});
    expect(isShared(home)).toBe(false);
  },
);

test.runIf(hasModes && process.getuid?.() !== 0)('a folder that cannot be written is refused in plain words', () => {
  const home = join(scratchFolder(), 'locked');
  mkdirSync(home, { mode: 0o500 });
  expect(() => open(home)).toThrow(expect.objectContaining({ code: 'read-only' }));
});

test.each([
  ['ENOSPC', 'disk-full'],
  ['EROFS', 'read-only'],
])('%s is told as %s, with the path', (system, code) => {
  const error = Object.assign(new Error(system), { code: system });
  expect(explainWriteError(error, '/backups/a.db')).toMatchObject({
    code,
    message: expect.stringContaining('/backups/a.db'),
  });
});

test('the log takes ids, codes and counts, and withholds sentences and keys', () => {
  const home = scratchFolder();
  open(home).log('failed', { id: 'thr_0a1b', tries: 3, said: 'I keep bees', key: ['ghp', 'x7'.repeat(18)].join('_') });
  expect(JSON.parse(readFileSync(join(home, 'logs', 'reverie.log'), 'utf8'))).toMatchObject({
    event: 'failed',
    id: 'thr_0a1b',
    tries: 3,
    said: '[withheld]',
    key: '[withheld]',
  });
});

test('the log rotates, and keeps three old files', () => {
  const home = scratchFolder();
  const { log } = open(home);
  for (let turn = 0; turn < 6; turn++) {
    log('filling');
    writeFileSync(join(home, 'logs', 'reverie.log'), Buffer.alloc(1024 * 1024));
  }
  expect(readdirSync(join(home, 'logs')).sort()).toEqual([
    'reverie.1.log',
    'reverie.2.log',
    'reverie.3.log',
    'reverie.log',
  ]);
});
