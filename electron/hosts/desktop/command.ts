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

/** Writes a script named `reverie` into the user's own folder of programs, and returns its path. */
export function installCommand(env: NodeJS.ProcessEnv, self = selfCommand(env)): string {
  const windows = process.platform === 'win32';
  const file = windows
    ? join(env.LOCALAPPDATA ?? join(homedir(), 'AppData', 'Local'), 'Microsoft', 'WindowsApps', 'reverie.cmd')
    : join(env.HOME ?? homedir(), '.local', 'bin', 'reverie');
  if (existsSync(file) && !readFileSync(file, 'utf8').includes(MARK)) {
    throw new ReverieError('conflict', `${file} is another program. Move it away and try again.`);
  }
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, windows ? batchScript(self) : shellScript(self), { mode: 0o755 });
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

function batchScript({ command, args, env }: SelfCommand): string {
  const quote = (word: string): string => `"${word.replaceAll('%', '%%')}"`;
  const sets = Object.entries(env).map(([name, value]) => `set ${name}=${value}`);
  return ['@echo off', `rem ${MARK}`, 'setlocal', ...sets, `${[command, ...args].map(quote).join(' ')} %*`, ''].join(
    '\r\n',
  );
}
