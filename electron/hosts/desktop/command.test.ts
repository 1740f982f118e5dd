import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { installCommand } from './command.ts';

const ECHO = 'console.log(JSON.stringify([process.env.AS_NODE, ...process.argv.slice(1)]))';
const self = { command: process.execPath, args: ['-e', ECHO, "Ana's $HOME"], env: { AS_NODE: '1' } };

function newUser() {
  const home = mkdtempSync(join(homedir(), 'user-'));
  return { HOME: home, LOCALAPPDATA: home };
}

test.skipIf(process.platform === 'win32')('the installed command passes every word on as it is', () => {
  const output = execFileSync(installCommand(newUser(), self), ['two words', '*'], { encoding: 'utf8' });
  expect(JSON.parse(output)).toEqual(['1', "Ana's $HOME", 'two words', '*']);
});

test('it replaces its own script, but never another program', () => {
  const user = newUser();
  const file = installCommand(user, self);
  expect(installCommand(user, self)).toBe(file);
  writeFileSync(file, 'mine');
  expect(() => installCommand(user, self)).toThrow('is another program');
  expect(readFileSync(file, 'utf8')).toBe('mine');
});
