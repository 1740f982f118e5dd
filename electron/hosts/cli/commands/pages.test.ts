import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { draftOf } from '#shared/proposal.ts';
import { testEngine } from '../../../testing/engine.ts';
import { folderOf } from '../../../testing/import-files.ts';
import { creating, queued } from '../../../testing/proposals.ts';
import type { Rig } from '../../../testing/rig.ts';
import { createCli } from '../cli.ts';
import { addCommands } from './index.ts';

async function run(t: Rig, ...args: string[]) {
  const lines: string[] = [];
  const program = new Command().exitOverride();
  addCommands(program, { ...createCli({}, () => false), call: t.call, print: (_, text) => lines.push(text()) });
  await program.parseAsync(args, { from: 'user' });
  return lines.join('\n');
}

async function withFriends() {
  const t = testEngine({ lifetime: 'short' });
  for (const text of [
    'I row with Quentin and Zelda.',
    'I owe Quentin <b>ten</b> ![x](y.png).',
    'I met Zelda at school.',
  ])
    await t.call('memory.remember', { text });
  return t;
}

test('pages are listed and shown with no app running, and a group of the queue is approved as one', async () => {
  const t = await withFriends();
  expect(await run(t, 'pages')).toMatch(/2 memories +0 mentions +Quentin/);
  const id = queued(t.ctx, creating('On Sundays Zelda bakes.'), { private: true });
  queued(t.ctx, creating('The oven is slow.'));
  expect(await run(t, 'proposals', 'list', '--by-page')).toMatch(/^Zelda: 1, .*\n.*\(private\) On Sundays/);
  expect(await run(t, 'proposals', 'show', id)).toContain('Private:');
  expect(await run(t, 'proposals', 'approve', '--all', '--page', 'zelda')).toBe('Approved 1.');
  expect(await run(t, 'pages', 'show', 'zelda')).toMatch(/Zelda bakes.\n.*private[^]*Related: Quentin/);
  queued(t.ctx, { kind: 'loop', type: 'commitment', draft: draftOf({ text: 'Ring Zelda' }) });
  expect(await run(t, 'proposals', 'approve', '--all', '--page', 'loops')).toBe('Approved 1.');
  expect(await run(t, 'pages', 'show', 'zelda')).toMatch(/Open loops\n.*Ring Zelda/);
});

test('a reminder may be asked for as it is said', async () => {
  const t = testEngine({ lifetime: 'short' });
  expect(await run(t, ...'remind me to call Bo tomorrow at 5'.split(' '))).toMatch(/17:00: Call Bo \(/);
});

test('an export links its files, replaces only its own, and leaves no file of a page that has gone', async () => {
  const t = await withFriends();
  const vault = folderOf({ 'quentin.md': 'My own note.' });
  const read = (name) => readFileSync(join(vault, name), 'utf8');
  await run(t, 'pages', 'export', vault);
  expect(readdirSync(vault).sort()).toEqual(['Quentin 2.md', 'Zelda.md', 'quentin.md']);
  expect(read('Quentin 2.md')).toContain('I row with Quentin and [[Zelda]].');
  expect(read('Quentin 2.md')).toContain(String.raw`\<b>ten\</b> !\[x](y.png)`);
  expect(read('Zelda.md')).toContain('- [[Quentin 2]]');

  appendFileSync(join(vault, 'Quentin 2.md'), 'Added by hand.');
  await run(t, 'pages', 'rename', 'Zelda', '../con: Z');
  await run(t, 'pages', 'export', vault);
  expect(readdirSync(vault).sort()).toEqual(['Quentin 2.md', 'Quentin 3.md', 'con Z.md', 'quentin.md']);
  expect(read('quentin.md')).toBe('My own note.');

  writeFileSync(join(vault, 'file'), '');
  await expect(run(t, 'pages', 'export', join(vault, 'file'))).rejects.toThrow('cannot be used as a folder');
});
