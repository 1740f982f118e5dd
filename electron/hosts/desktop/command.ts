import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { ReverieError } from '#shared/errors.ts';
import { packageRoot } from '../transport/renderer-files.ts';

/** A program that runs `reverie`, given the further arguments. It needs nothing from the PATH. */
export interface SelfCommand {
  command: string;
  args: string[];
  env: Record<string, string>;
}

const MARK = 'Written by Reverie';

/**
 * How another program starts this Reverie's command line: from a checkout, an npm package or the packaged app.
 * Given another `entry` of the bundle, it runs that, and without the launcher.
 */
export function selfCommand(env: NodeJS.ProcessEnv, entry?: string): SelfCommand {
  const asNode: SelfCommand['env'] = 'electron' in process.versions ? { ELECTRON_RUN_AS_NODE: '1' } : {};
  const script = entry === undefined && !isPackaged() ? 'bin/reverie.js' : `dist/node/${entry ?? 'cli.js'}`;
  if (isPackaged() && env.APPIMAGE) return { command: env.APPIMAGE, args: fromAppImage(script), env: asNode };
  return { command: process.execPath, args: [join(packageRoot(), script)], env: asNode };
}

/** An AppImage is mounted somewhere else each time, so the script is found from inside. */
function fromAppImage(script: string): string[] {
  const code = [
    `const script = require('path').join(process.execPath, '../resources/app.asar/${script}')`,
    'process.argv.splice(1, 1, script)',
    "import(require('url').pathToFileURL(script))",
  ];
  // Unless it sees that switch, an AppImage may add it in front, where Node refuses it.
  return ['-e', code.join('; '), '--', '--no-sandbox'];
}

export function isPackaged(): boolean {
  return packageRoot().endsWith('app.asar');
}

export function commandFile(env: NodeJS.ProcessEnv): string {
  return process.platform === 'win32'
    ? join(env.LOCALAPPDATA ?? join(homedir(), 'AppData', 'Local'), 'Microsoft', 'WindowsApps', 'reverie.cmd')
    : join(env.HOME ?? homedir(), '.local', 'bin', 'reverie');
}

/** Writes a script named `reverie` into the user's own folder of programs, and returns its path. */
export function installCommand(env: NodeJS.ProcessEnv, self = selfCommand(env)): string {
  const file = commandFile(env);
  if (existsSync(file) && !readFileSync(file, 'utf8').includes(MARK)) {
    throw new ReverieError('conflict', `${file} is another program. Move it away and try again.`);
  }
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, process.platform === 'win32' ? batchScript(self, env) : shellScript(self), { mode: 0o755 });
  return file;
}

/** A command line in which a POSIX shell takes each word as it is. */
export function shellWords(words: readonly string[]): string {
  return words.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(' ');
}

function shellScript({ command, args, env }: SelfCommand): string {
  const exports = Object.entries(env).map(([name, value]) => `export ${name}=${shellWords([value])}`);
  return ['#!/bin/sh', `# ${MARK}`, ...exports, `exec ${shellWords([command, ...args])} "$@"`, ''].join('\n');
}

/** PowerShell takes the curly quotes for quotes too. */
function powerShellWord(word: string): string {
  return `'${word.replace(/['\u2018-\u201B]/g, '$&$&')}'`;
}

/**
 * A PowerShell line that runs the program on its own input and output. Unless its output is piped, PowerShell does not
 * wait for a program that has windows; and unless told, it recodes what it pipes. It has run only on Linux.
 */
export function powerShellLine({ command, args, env }: SelfCommand): string {
  return [
    '$OutputEncoding = [Console]::InputEncoding = [Console]::OutputEncoding = [Text.UTF8Encoding]::new($false)',
    ...Object.entries(env).map(([name, value]) => `$env:${name} = ${powerShellWord(value)}`),
    `[Console]::In.ReadToEnd() | & ${[command, ...args].map(powerShellWord).join(' ')} | Write-Output`,
  ].join('; ');
}

/** cmd.exe reads a script in the console's code page, but its variables are Unicode: so José's folder is named by one. */
function batchWord(word: string, userEnv: NodeJS.ProcessEnv): string {
  const escaped = (text: string): string => text.replaceAll('%', '%%');
  for (const name of ['LOCALAPPDATA', 'USERPROFILE']) {
    const folder = userEnv[name];
    if (folder && word.toLowerCase().startsWith(`${folder.toLowerCase()}\\`))
      return `%${name}%${escaped(word.slice(folder.length))}`;
  }
  return escaped(word);
}

export function batchScript({ command, args, env }: SelfCommand, userEnv: NodeJS.ProcessEnv): string {
  const words = [command, ...args].map((word) => batchWord(word, userEnv));
  const run = (all: string[]): string => `${all.map((word) => `"${word}"`).join(' ')} %*`;
  // The code page is put back before the program runs, so that a Ctrl-C cannot leave it changed.
  const runReadAsUtf8 = [
    `for /f "tokens=2 delims=:." %%p in ('chcp') do set "CODE_PAGE=%%p"`,
    'chcp 65001 >nul',
    ...words.map((word, index) => `set "WORD_${index}=${word}"`),
    'chcp %CODE_PAGE% >nul',
    run(words.map((_, index) => `%WORD_${index}%`)),
  ];
  const sets = Object.entries(env).map(([name, value]) => `set ${name}=${value}`);
  const body = /\P{ASCII}/u.test(words.join('')) ? runReadAsUtf8 : [run(words)];
  return ['@echo off', `rem ${MARK}`, 'setlocal', ...sets, ...body, ''].join('\r\n');
}
