import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { testEngine } from '../../../testing/engine.ts';
import { scriptedModel } from '../../../testing/scripted-model.ts';
import { createCli } from '../cli.ts';
import { addThreads } from './threads.ts';

test('a conversation is edited, pinned, archived, listed and exported, and no file is replaced unasked', async () => {
  const t = testEngine({ model: scriptedModel(() => 'In winter.'), settings: { capture: 'manual' } });
  const { threadId, messageId } = await t.call('chat.ask', { text: 'Wehn to prune?', threadId: 'new' });
  async function threads(...args: string[]): Promise<string> {
    let printed = '';
    const program = new Command().exitOverride();
    addThreads(program, { ...createCli({}, () => false), call: t.call, print: (_, text) => (printed = text()) });
    await program.parseAsync(['threads', ...args], { from: 'user' });
    return printed;
  }

  expect(await threads('edit', messageId, 'When to prune?')).toBe('In winter.');
  await threads('pin', threadId);
  expect(await threads('conversations')).toMatch(/pinned +When to prune\?$/);
  await threads('archive', threadId);
  expect(await threads('conversations')).toBe('No conversations.');
  expect(await threads('conversations', '--archived')).toContain(threadId);
  expect(await threads('archive', threadId, '--undo')).toContain('back among the others');

  const file = join(t.home, 'pruning.md');
  await threads('export', threadId, file);
  expect(readFileSync(file, 'utf8')).toBe(`${await threads('export', threadId)}\n`);
  await expect(threads('export', threadId, file)).rejects.toThrow(/there already/);
  await expect(threads('export', threadId, file, '--force')).resolves.toContain(file);
  await expect(threads('export', threadId, join(t.home, 'none', 'a.md'))).rejects.toThrow(/folder is not there/);
});
