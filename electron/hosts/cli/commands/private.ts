import type { Command } from 'commander';
import { ReverieError } from '#shared/errors.ts';
import type { Cli } from '../cli.ts';
import { table } from '../terminal.ts';

export function addPrivate(program: Command, cli: Cli): void {
  program
    .command('private')
    .description('keep a memory, a proposal, a conversation or an import from every client; with no id, list the marks')
    .argument('[id]')
    .option('--off', 'take the mark off')
    .action(async (id: string | undefined, { off = false }: { off?: boolean }) => {
      if (id === undefined) {
        if (off) throw new ReverieError('invalid-input', 'Name what to take the mark off: reverie private ID --off.');
        const listed = await cli.call('privacy.list', {});
        const rows = listed.marks.map((mark) => [mark.id, mark.markedBy, mark.name]);
        cli.print(listed, () => table(rows) || 'Nothing is marked private.');
        return;
      }
      const now = await cli.call('privacy.set', { id, private: !off });
      cli.print(now, () => {
        if (!now.private) return `${id} is not private.`;
        return off
          ? `${id} is still private, because it comes from something that is. \`reverie private\` lists the marks.`
          : `${id} is private, with all that comes from it.`;
      });
    });
}
