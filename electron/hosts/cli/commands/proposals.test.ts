import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { draftOf } from '#shared/proposal.ts';
import { testEngine } from '../../../testing/engine.ts';
import { creating, queued, replacing } from '../../../testing/proposals.ts';
import type { Rig } from '../../../testing/rig.ts';
import { createCli } from '../cli.ts';
import { addCommands } from './index.ts';

/** Runs a command in this process. `meanwhile` is what another window does once the command has first read. */
async function run(t: Rig, args: string[], meanwhile?: () => Promise<unknown>) {
  const typed = join(t.home, 'typed.md');
  writeFileSync(typed, 'What I typed.');
  const editor = process.platform === 'win32' ? `copy /y "${typed}"` : `cp "${typed}"`;
  const lines: string[] = [];
  const program = new Command().exitOverride();
  addCommands(program, {
    ...createCli({ EDITOR: editor, PATH: process.env.PATH }, () => false),
    async call(name, input) {
      const result = await t.call(name, input);
      await meanwhile?.();
      return result;
    },
    print: (_, text) => lines.push(text()),
    warn: (text) => lines.push(text),
  });
  await program.parseAsync(args, { from: 'user' });
  return lines.join('\n');
}

test('$EDITOR overwrites nothing that changed while it was open, and what was typed is shown', async () => {
  const t = testEngine();
  const refusal = /You saw: I keep bees[^]*now: I keep wasps[^]*not saved:\nWhat I typed\./;
  const text = 'I keep wasps.';
  const id = queued(t.ctx, creating('I keep bees.'));
  await expect(
    run(t, ['proposals', 'edit', id], () => t.call('proposals.edit', { id, drafts: [draftOf({ text })] })),
  ).rejects.toThrow(refusal);
  const memory = await t.call('memory.remember', { text: 'I keep bees.' });
  await expect(
    run(t, ['memory', 'edit', memory.id], () => t.call('memory.edit', { id: memory.id, text })),
  ).rejects.toThrow(refusal);
});

test('today gives a long proposal one short line', async () => {
  const t = testEngine();
  queued(t.ctx, creating('I keep bees. '.repeat(40).trim()));
  expect(await run(t, ['today'])).toMatch(/create {2}I keep bees.{80,100}…$/);
});

test('approve takes the version that show gave, and warns before it stores', async () => {
  const t = testEngine();
  const monday = await t.call('memory.remember', { text: 'Rehearsal is on Mondays.' });
  const id = queued(t.ctx, replacing(monday.id, 'Rehearsal is on Fridays.'));
  const [, seen = ''] = /version (\S+)/.exec(await run(t, ['proposals', 'show', id])) ?? [];
  await run(t, ['proposals', 'edit', id, '--type', 'decision', '--seen', seen]);
  await expect(run(t, ['proposals', 'approve', id, '--seen', seen])).rejects.toThrow(/\(fact, [^]*\(decision, /);
  expect(await run(t, ['proposals', 'approve', id, '--scope', 'quartet', '--yes'])).toMatch(
    /kept beside “Rehearsal is on Mondays\.”.*\nApproved/,
  );
});
