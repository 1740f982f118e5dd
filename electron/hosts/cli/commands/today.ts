import type { Command } from 'commander';
import type { Item, ItemAction, Today } from '#shared/api/today.ts';
import type { Proposal } from '#shared/proposal.ts';
import { factDay } from '#shared/time.ts';
import type { Cli } from '../cli.ts';
import { counted, dayAndTime, oneLine, table } from '../terminal.ts';
import { shortLine } from './proposals-text.ts';

function notesOn({ type, state, repeats, snoozed, overdue, at, scope, private: isPrivate }: Item): string {
  const notes = [
    state !== 'open' && (state === 'dropped' && type === 'reminder' ? 'cancelled' : state),
    overdue && 'overdue',
    type === 'awaited' && 'awaited',
    repeats,
    snoozed && (type === 'reminder' || at === null ? 'snoozed' : `snoozed until ${dayAndTime(at)}`),
    scope && `in ${scope}`,
    isPrivate && 'private',
  ].filter(Boolean);
  return notes.length > 0 ? ` (${notes.join(', ')})` : '';
}

export function itemsText(items: readonly Item[]): string {
  return table(items.map((item) => [item.id, item.when ?? 'no date', oneLine(item.text) + notesOn(item)]));
}

/** The subcommands that loops and reminders share, each under its own word for finishing and for giving up. */
export function addActions(parent: Command, cli: Cli, words: { done: string; drop: string }): void {
  const act = async (id: string, action: ItemAction, until?: string): Promise<void> => {
    const item = await cli.call('today.change', { id, action, until });
    cli.print(item, () => itemsText([item]));
  };
  parent
    .command(`${words.done} <id>`)
    .description('mark it as done')
    .action((id: string) => act(id, 'done'));
  parent
    .command('snooze <id>')
    .description('put it off')
    .option('--until <time>', 'in ISO 8601 or in words (default: tomorrow at 09:00)')
    .action((id: string, { until }: { until?: string }) => act(id, 'snooze', until));
  parent
    .command(`${words.drop} <id>`)
    .description('call it off')
    .action((id: string) => act(id, 'drop'));
  parent
    .command('undo <id>')
    .description('take back the last of those')
    .action((id: string) => act(id, 'undo'));
}

function proposalsText(proposals: readonly Proposal[]): string {
  return table(proposals.map(({ id, kind, state, text }) => [id, state === 'pending' ? kind : state, shortLine(text)]));
}

function todayText({ brief, due, coming, undated, lapsing, dream, review }: Today): string {
  const cited = brief?.lines.map(({ text, sources }) => `${text} [${sources.map(({ id }) => id).join(', ')}]`);
  const sections: [title: string, body: string][] = [
    ['In brief', cited?.join('\n') ?? ''],
    ['Due', itemsText(due)],
    ['Coming', itemsText(coming)],
    ['Open, with no date', itemsText(undated)],
    ['Lapses soon', table(lapsing.map(({ id, validUntil, preview }) => [id, `after ${factDay(validUntil)}`, preview]))],
    ['The last dream found', proposalsText(dream?.proposals ?? [])],
    [`To review (${counted(review.pending, 'proposal')} in all)`, proposalsText(review.proposals)],
  ];
  const filled = sections.flatMap(([title, body]) => (body ? `${title}\n${body.replace(/^/gm, '  ')}` : []));
  return [...(due.length === 0 ? ['Nothing is due.'] : []), ...filled].join('\n\n');
}

export function addToday(program: Command, cli: Cli): void {
  program
    .command('today')
    .description('what is due, what is coming, what lapses soon, and what waits for review')
    .option('--scope <project>', 'only that project, and what holds everywhere')
    .option('--brief', 'have the model write the day’s brief first, if it has not')
    .action(async ({ scope, brief }: { scope?: string; brief?: boolean }) => {
      if (brief) await cli.call('today.brief', { wait: true });
      const today = await cli.call('today.get', { scope });
      cli.print(today, () => todayText(today));
    });
}
