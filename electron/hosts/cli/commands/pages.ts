import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import type { Changed } from '#shared/api/review.ts';
import { PageKind } from '#shared/proposal.ts';
import type { Cli } from '../cli.ts';
import { wholeNumber } from '../options.ts';
import { counted } from '../terminal.ts';
import { exportToFolder } from './pages-folder.ts';
import { listText, pageText } from './pages-text.ts';

const PAGE = ['<page>', 'its id, or any of its names'] as const;
const NONE_YET = 'There are no pages yet. Each person, project and place that you talk about or import gets one.';
const kindOption = (description: string): Option => new Option('--kind <kind>', description).choices(PageKind.options);

interface Listing {
  search?: string;
  kind?: PageKind;
  hidden?: boolean;
  scope?: string;
  sort?: 'size' | 'name' | 'recent';
  limit?: number;
}

function addReading(pages: Command, cli: Cli): void {
  pages
    .command('list', { isDefault: true })
    .description('the pages, largest first')
    .option('--search <words>', 'only those with this in a name')
    .addOption(kindOption('only this kind'))
    .option('--scope <project>', 'as a chat in this project knows them')
    .option('--hidden', 'the hidden ones instead')
    .addOption(new Option('--sort <order>', 'in this order').choices(['size', 'name', 'recent']))
    .option('--limit <count>', 'at most this many', wholeNumber)
    .action(async (listing: Listing) => {
      const list = await cli.call('pages.list', listing);
      const isNarrowed = [listing.search, listing.kind, listing.hidden].some(Boolean);
      cli.print(list, () => listText(list.pages) || (isNarrowed ? 'There are no such pages.' : NONE_YET));
      if (list.total > list.pages.length)
        cli.warn(`These are ${list.pages.length} of ${list.total}. Raise --limit for more.`);
    });

  pages
    .command('show')
    .description('what is believed of one, its open loops, how that changed, and where it came up')
    .argument('<page...>', PAGE[1])
    .option('--scope <project>', 'as a chat in this project knows it')
    .option('--limit <count>', 'at most this many memories', wholeNumber)
    .action(async (words: string[], options: { scope?: string; limit?: number }) => {
      const page = await cli.call('pages.show', { page: words.join(' '), ...options });
      cli.print(page, () => pageText(page));
    });

  pages
    .command('export')
    .description('write linked Markdown that Obsidian opens, in place of an earlier export there')
    .argument('<folder>')
    .option('--private', 'with what is private')
    .action(async (given: string, options: { private?: boolean }) => {
      const folder = resolve(given);
      const { files, removed } = await exportToFolder(cli, folder, options.private ?? false);
      const gone = removed > 0 ? ` Removed ${counted(removed, 'file')} of an earlier export.` : '';
      cli.print({ folder, files, removed }, () => `Wrote ${counted(files.length, 'page')} to ${folder}.${gone}`);
    });
}

function addEditing(pages: Command, cli: Cli): void {
  const report = (done: string, changed: Changed): void =>
    cli.print(changed, () => `${done}: ${changed.id}. To undo: reverie proposals undo ${changed.verdictId}`);

  pages
    .command('join')
    .description('make one page part of another, which keeps its name')
    .argument(...PAGE)
    .argument('<into>')
    .action(async (id: string, intoId: string) => report('Joined', await cli.call('pages.join', { id, intoId })));

  pages
    .command('split')
    .description('make a new page of some of its memories or names')
    .argument(...PAGE)
    .argument('<name>', "the new page's")
    .option('--memories <ids...>', 'the memories that go to it')
    .option('--names <names...>', 'the names that go to it, with all that was filed under them')
    .action(async (id: string, name: string, { memories, names }: { memories?: string[]; names?: string[] }) =>
      report('Split off', await cli.call('pages.split', { id, name, memoryIds: memories, names })),
    );

  pages
    .command('rename')
    .description('give it another name; the old one still finds it')
    .argument(...PAGE)
    .argument('<name>')
    .addOption(kindOption('and make it this kind of page'))
    .action(async (id: string, name: string, { kind }: { kind?: PageKind }) =>
      report('Renamed', await cli.call('pages.rename', { id, name, kind })),
    );

  pages
    .command('hide')
    .description('take it out of the lists; its memories stay')
    .argument(...PAGE)
    .option('--off', 'show it again')
    .action(async (id: string, { off = false }: { off?: boolean }) =>
      report(off ? 'Shown' : 'Hidden', await cli.call('pages.hide', { id, hidden: !off })),
    );
}

export function addPages(program: Command, cli: Cli): void {
  const pages = program
    .command('pages')
    .description('memory by person, project, place and subject')
    // With no app running, nothing has read the newest messages for names.
    .hook('preAction', async () => {
      await cli.call('pages.catchUp', {});
    });
  for (const add of [addReading, addEditing]) add(pages, cli);
}
