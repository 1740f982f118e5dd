import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testEngine } from '../../../testing/engine.ts';
import { scratchUser } from '../../../testing/scratch-user.ts';
import { followWork } from '../cli.ts';

async function userWhoKeepsBees() {
  const user = scratchUser();
  const t = testEngine({ home: user.env.REVERIE_HOME, now: Date.now() });
  const { id } = await t.call('memory.remember', { text: 'I keep \x1b[2Jbees' });
  await t.call('upkeep.check', {});
  const { storeFile, backups } = await t.call('upkeep.backups', {});
  await t.close();
  const json = async (...args: string[]) => JSON.parse((await user.reverie([...args, '--json'])).stdout);
  return { user, json, id, storeFile, backup: backups[0].file };
}

test('forget shows what would go, as plain text, and destroys nothing without consent', async () => {
  const { user, json, id } = await userWhoKeepsBees();
  const refused = await user.reverie(['memory', 'forget', id]);
  expect(refused).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(/I keep \uFFFD\[2Jbees[^]*Add --yes/),
  });
  expect(await json('memory', 'forget', '--text', 'BEES', '--yes')).toMatchObject({ named: { count: 1 } });
});

test('an export goes into an empty folder without a question', async () => {
  const { user, json } = await userWhoKeepsBees();
  const file = join(user.home, 'all.jsonl');
  expect(await json('export', file)).toMatchObject({ file, memories: 1 });
  expect(await scratchUser().reverie(['restore', file])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('1 memory'),
  });
});

test.each([
  ['its header', 0, 100],
  ['its tables', 65_536, 400_000],
])(
  'with %s damaged, doctor names the backup, and restore sets the store aside only when told to',
  async (_, from, to) => {
    const { user, json, storeFile, backup } = await userWhoKeepsBees();
    const damaged = readFileSync(storeFile).fill(7, from, to);
    writeFileSync(storeFile, damaged);

    const { ok, checks } = await json('doctor');
    expect(ok).toBe(false);
    expect(checks).toContainEqual({
      name: 'store',
      state: 'failed',
      detail: expect.stringContaining(`reverie restore "${backup}"`),
    });
    expect((await user.reverie(['restore', backup])).code).toBe(2);
    expect(readFileSync(storeFile).equals(damaged)).toBe(true);

    const { previous, memories } = await json('restore', backup, '--yes');
    expect([memories, readFileSync(previous).equals(damaged)]).toEqual([1, true]);
    expect((await user.reverie(['doctor'])).code).toBe(0);
  },
);

test.runIf(process.platform === 'linux')(
  'with no display the self-test fails, and does not serve instead',
  async () => {
    const { code, stdout } = await scratchUser().reverie(['app', '--self-test', '--json']);
    expect([code, JSON.parse(stdout)]).toEqual([
      1,
      { ok: false, steps: [{ name: 'start', state: 'failed', detail: 'There is no display.' }] },
    ]);
  },
);

test('long work shows its steps, and Ctrl-C cancels it', async () => {
  const t = testEngine();
  const file = join(t.home, 'copy.db');
  const others = process.listeners('SIGINT');
  const lines: string[] = [];
  function progress(line: string) {
    lines.push(line);
    if (line.includes('Copying'))
      process.listeners('SIGINT').find((listener) => !others.includes(listener))?.('SIGINT');
  }
  const backUp = (signal) => t.call('upkeep.backup', { file }, signal);
  await expect(followWork(t.client('user'), { progress, warn: progress }, backUp)).rejects.toMatchObject({
    code: 'cancelled',
  });
  expect(lines).toContain('Backing up: Copying, 0% (Ctrl-C cancels)');
  expect([existsSync(file), process.listeners('SIGINT')]).toEqual([false, others]);
});
