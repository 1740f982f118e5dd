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

/** An AppImage is mounted somewhere else each time, so its command line is found from inside. */
const FROM_APPIMAGE = [
  "const cli = require('path').join(process.execPath, '../resources/app.asar/dist/node/cli.js')",
  'process.argv.splice(1, 1, cli)',
  "import(require('url').pathToFileURL(cli))",
].join('; ');

/** How another program starts this Reverie's command line: from a checkout, an npm package or the packaged app. */
export function selfCommand(env: NodeJS.ProcessEnv): SelfCommand {
  const root = packageRoot();
  const asNode: SelfCommand['env'] = 'electron' in process.versions ? { ELECTRON_RUN_AS_NODE: '1' } : {};
  if (!isPackaged()) return { command: process.execPath, args: [join(root, 'bin', 'reverie.js')], env: asNode };
  // Unless it sees that switch, an AppImage may add it in front, where Node refuses it.
  if (env.APPIMAGE) return { command: env.APPIMAGE, args: ['-e', FROM_APPIMAGE, '--', '--no-sandbox'], env: asNode };
  return { command: process.execPath, args: [join(root, 'dist', 'node', 'cli.js')], env: asNode };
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

function shellScript({ command, args, env }: SelfCommand): string {
  const quote = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;
  const exports = Object.entries(env).map(([name, value]) => `export ${name}=${quote(value)}`);
  return ['#!/bin/sh', `# ${MARK}`, ...exports, `exec ${[command, ...args].map(quote).join(' ')} "$@"`, ''].join('\n');
}

function batchScript({ command, args, env }: SelfCommand): string {
  const quote = (word: string): string => `"${word.replaceAll('%', '%%')}"`;
  const sets = Object.entries(env).map(([name, value]) => `set ${name}=${value}`);
  return ['@echo off', `rem ${MARK}`, 'setlocal', ...sets, `${[command, ...args].map(quote).join(' ')} %*`, ''].join(
    '\r\n',
  );
}
