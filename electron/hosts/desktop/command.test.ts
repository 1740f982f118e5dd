import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { batchScript, installCommand } from './command.ts';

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

const JOSE = { USERPROFILE: 'C:\\Users\\José', LOCALAPPDATA: 'C:\\Users\\José\\AppData\\Local' };

test('a Windows script names the user’s folders by their variables, which cmd.exe reads rightly', () => {
  const app = { command: 'c:\\users\\josé\\AppData\\Local\\Reverie.exe', args: ['C:\\Users\\José\\100%.js'], env: {} };
  expect(batchScript(app, JOSE)).toMatch(
    /setlocal\r\n"%LOCALAPPDATA%\\Reverie.exe" "%USERPROFILE%\\100%%.js" %\*\r\n$/,
  );
});

test('any other path beyond ASCII is read as UTF-8, and the code page is put back before the program runs', () => {
  const script = batchScript({ command: 'C:\\Users\\Josépha\\Reverie.exe', args: [], env: {} }, JOSE);
  expect(script.split('\r\n').slice(-5, -1)).toEqual([
    'chcp 65001 >nul',
    'set "WORD_0=C:\\Users\\Josépha\\Reverie.exe"',
    'chcp %CODE_PAGE% >nul',
    '"%WORD_0%" %*',
  ]);
});
