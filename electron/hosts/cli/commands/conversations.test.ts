import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import type { Client } from '#shared/api/index.ts';
import { testEngine } from '../../../testing/engine.ts';
import { scriptedModel, toolCall } from '../../../testing/scripted-model.ts';
import { SERVER_SCRIPTS } from '../../../testing/tool-servers.ts';
import { createCli } from '../cli.ts';
import { addThreads } from './threads.ts';

function threadsOn({ call }: Pick<Client, 'call'>) {
  return async (...args: string[]): Promise<string> => {
    let printed = '';
    const program = new Command().exitOverride();
    addThreads(program, {
      ...createCli({}, () => false),
      call,
      warn: () => undefined,
      print: (_, text) => (printed = text()),
    });
    await program.parseAsync(['threads', ...args], { from: 'user' });
    return printed;
  };
}

test('a conversation is edited, pinned, archived, listed and exported, and no file is replaced unasked', async () => {
  const t = testEngine({ model: scriptedModel(() => 'In winter.'), settings: { capture: 'manual' } });
  const { threadId, messageId } = await t.call('chat.ask', { text: 'Wehn to prune?', threadId: 'new' });
  const threads = threadsOn(t);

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

test('an edit whose reply needs a tool allowed says how to answer, and does not wait for ever', async () => {
  const model = scriptedModel(() => 'Which numbers?');
  const t = testEngine({ model, settings: { capture: 'manual' } });
  await t.call('tools.add', { name: 'all', server: { command: process.execPath, args: [SERVER_SCRIPTS.everything] } });
  const { messageId } = await t.call('chat.ask', { text: 'Add them', threadId: 'new' });
  model.script = () => [toolCall('mcp__all__get-sum', { a: 2, b: 3 })];
  await expect(threadsOn(t)('edit', messageId, 'Add 2 and 3')).rejects.toThrow(/reverie tools allow/);
});
