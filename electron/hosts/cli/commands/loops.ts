import type { Command } from 'commander';
import type { Cli } from '../cli.ts';
import { addActions, itemsText } from './today.ts';

export function addLoops(program: Command, cli: Cli): void {
  const loops = program.command('loops').description('what you have promised, must do by a day, or are waiting for');
  loops
    .command('list', { isDefault: true })
    .description('the loops that are open, soonest first')
    .option('--all', 'with those that are closed or dropped')
    .option('--scope <project>', 'only that project, and what holds everywhere')
    .action(async (options: { all?: boolean; scope?: string }) => {
      const listed = await cli.call('loops.list', options);
      cli.print(listed, () => itemsText(listed.loops) || 'There are no open loops.');
    });
  addActions(loops, cli, { done: 'close', drop: 'drop' });
}
