import type { Command } from 'commander';
import { timeAndRepeat } from '#shared/api/today.ts';
import type { Cli } from '../cli.ts';
import { addActions, itemsText } from './today.ts';

interface RemindOptions {
  at?: string;
  every?: string;
  scope?: string;
  private?: boolean;
}

/** What the shell leaves of "reverie remind me to…". */
const ME = /^me (?:to )?/;

export function addRemind(program: Command, cli: Cli): void {
  const remind = program
    .command('remind')
    .description('set a reminder: remind TEXT --at TIME; or list and change them');
  remind
    .command('set <text...>', { isDefault: true })
    .description('set one; the word "set" may be left out')
    .option(
      '--at <time>',
      'in ISO 8601 or in words: "Friday at nine", "every weekday at 8:30" (default: from the text)',
    )
    .option('--every <period>', 'repeat it: day, weekday, "2 weeks", "Monday and Thursday", month or year')
    .option('--scope <project>', 'the project that it belongs to')
    .option('--private', 'keep any answer that mentions it from every client')
    .action(async (words: string[], { at, every, ...fields }: RemindOptions) => {
      const when = every === undefined ? at : `every ${every} ${at ?? ''}`;
      const text = words.join(' ').replace(ME, '');
      const item = await cli.call('reminders.set', { text, when, ...fields });
      const passed = item.due ? ', which has passed, so it is due now' : '';
      cli.print(item, () => `Set for ${timeAndRepeat(item)}${passed}: ${item.text} (${item.id})`);
    });
  remind
    .command('list')
    .description('the reminders that are open, soonest first')
    .option('--all', 'with those that are done or cancelled')
    .option('--scope <project>', 'only that project, and what holds everywhere')
    .action(async (options: { all?: boolean; scope?: string }) => {
      const listed = await cli.call('reminders.list', options);
      cli.print(listed, () => itemsText(listed.reminders) || 'There are no reminders.');
    });
  addActions(remind, cli, { done: 'done', drop: 'cancel' });
}
