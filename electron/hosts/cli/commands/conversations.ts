import { writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { ConversationList } from '#shared/api/chat.ts';
import { replaceCitations } from '#shared/citations.ts';
import { ReverieError, toFailure } from '#shared/errors.ts';
import { isoDay } from '#shared/time.ts';
import { systemCode } from '../../../adapters/system/index.ts';
import type { Cli } from '../cli.ts';
import { table } from '../terminal.ts';
import { replyTo } from './approvals.ts';

const SHELVING = [
  ['pin', 'pinned', 'keep a conversation at the top of the list'],
  ['archive', 'archived', 'take a conversation out of the list; it is still remembered'],
] as const;

const WRITE_FAULTS: Record<string, string> = {
  EEXIST: 'It is there already. Add --force to replace it, or name another file.',
  ENOENT: 'Its folder is not there.',
  EISDIR: 'It is a folder. Name a file.',
};

function listing({ conversations, total }: ConversationList): string {
  if (total === 0) return 'No conversations.';
  const rows = conversations.map(({ id, updatedAt, shelf, title }) => [id, isoDay(updatedAt), shelf ?? '', title]);
  return table(rows) + (total > rows.length ? `\n…and ${total - rows.length} more. Search to narrow them.` : '');
}

async function exportOne(cli: Cli, id: string, path: string | undefined, { force = false }): Promise<void> {
  const exported = await cli.call('conversations.markdown', { id });
  if (path === undefined) {
    cli.print(exported, () => exported.markdown.trimEnd());
    return;
  }
  const file = resolve(path);
  await writeFile(file, exported.markdown, { flag: force ? 'w' : 'wx', mode: 0o600 }).catch((cause: unknown) => {
    const fault = WRITE_FAULTS[systemCode(cause) ?? ''] ?? toFailure(cause).message;
    throw new ReverieError('invalid-input', `${file} was not written. ${fault}`, { cause });
  });
  cli.print({ file }, () => `Exported to ${file}.`);
}

/** The commands under `threads` that are about conversations alone. */
export function addConversations(threads: Command, cli: Cli): void {
  threads
    .command('conversations [words...]')
    .description('the conversations, pinned ones first; or those that match some words')
    .option('--archived', 'only those in the archive')
    .action(async (words: string[], { archived }: { archived?: true }) => {
      const list = await cli.call('conversations.list', { query: words.join(' '), shelf: archived && 'archived' });
      cli.print(list, () => listing(list));
    });
  threads
    .command('export <id> [file]')
    .description('a conversation as Markdown, to a file or to standard output')
    .option('--force', 'replace the file if it is there')
    .action((id: string, file: string | undefined, options: { force?: true }) => exportOne(cli, id, file, options));
  threads
    .command('edit <message-id> <text...>')
    .description('send a new version of one of your messages, and print its answer')
    .action(async (messageId: string, words: string[]) => {
      const sent = await cli.call('chat.edit', { messageId, text: words.join(' ') });
      const answered = await replyTo(cli, sent);
      cli.print({ ...sent, ...answered }, () => replaceCitations(answered.answer, () => ''));
    });
  for (const [verb, shelf, description] of SHELVING)
    threads
      .command(`${verb} <id>`)
      .description(description)
      .option('--undo', 'put it back among the others')
      .action(async (id: string, { undo }: { undo?: true }) => {
        const listed = await cli.call('conversations.shelve', { id, shelf: undo ? null : shelf });
        cli.print(listed, () => `"${listed.title}" is ${listed.shelf ?? 'back among the others'}.`);
      });
}
