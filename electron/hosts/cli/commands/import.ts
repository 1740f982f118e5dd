import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { FORMAT_NAMES, type ImportCounts, type ImportReport, type PastImport } from '#shared/api/imports.ts';
import { ReverieError, toFailure } from '#shared/errors.ts';
import { isoDay } from '#shared/time.ts';
import type { Cli } from '../cli.ts';
import { counted, table } from '../terminal.ts';

interface Options {
  dryRun?: boolean;
  scope?: string;
  embed: boolean;
}

export function addImport(program: Command, cli: Cli): void {
  program
    .command('import')
    .description('bring in chat exports, transcripts, notes or memories; the format is found from the content')
    .argument('<paths...>', 'files, folders or zips')
    .option('--dry-run', 'say what would be added, and store nothing')
    .option('--scope <project>', 'put everything in this project')
    .option('--no-embed', 'leave embedding to the app; the text can be searched by its words at once')
    .action((paths: string[], options: Options) => importPaths(cli, paths, options));

  const imports = program.command('imports').description('past imports');
  imports
    .command('list', { isDefault: true })
    .description('list them, newest first')
    .action(async () => {
      const result = await cli.call('imports.list', {});
      cli.print(result, () => table(result.imports.map(rowOf)) || 'Nothing has been imported.');
    });
  imports
    .command('approve <id>')
    .description('approve all the memories that an import proposed')
    .action(async (id: string) => {
      const result = await cli.call('imports.approve', { id });
      cli.print(result, () => `Approved ${counted(result.approved, 'memory', 'memories')}.`);
    });
  imports
    .command('undo <id>')
    .description('remove all that an import added')
    .option('--yes', 'do not ask first')
    .action(async (id: string, { yes }: { yes?: boolean }) => {
      await cli.confirm(`Remove all that ${id} added, and whatever rests on that alone?`, yes);
      await cli.call('imports.undo', { id });
      cli.print({ id }, () => `Undid ${id}.`);
    });
}

async function importPaths(cli: Cli, paths: string[], { dryRun = false, scope, embed }: Options): Promise<void> {
  const ticket = randomUUID();
  (await cli.client()).subscribe((event) => {
    if (event.type !== 'imports.progress' || event.ticket !== ticket || event.share === 1) return;
    cli.progress(`Reading ${event.file}: ${Math.floor(event.share * 100)}%, ${describe(event.counts)}`);
  });
  // The engine may be another process, with another working folder.
  const request = { paths: paths.map((path) => resolve(path)), scope, ticket };
  const report = await cli.call(dryRun ? 'imports.preview' : 'imports.run', request);

  for (const { reason, count, places } of report.skipped) {
    cli.warn(
      `Skipped ${count.toLocaleString('en')} × ${reason}: ${places.join('; ')}${count > places.length ? '; …' : ''}`,
    );
  }
  if (report.messages + report.memories + report.duplicates === 0) cli.warn('No messages or memories were found.');
  if (report.secretsMasked > 0) cli.warn(`Keys or tokens were masked in ${counted(report.secretsMasked, 'message')}.`);
  cli.print(report, () => summary(report, dryRun));
  if (embed && !dryRun) await embedBacklog(cli);

  const [refused, ...others] = report.refused;
  if (!refused) return;
  for (const { message } of others) cli.warn(message);
  throw new ReverieError(refused.code, refused.message);
}

async function embedBacklog(cli: Cli): Promise<void> {
  (await cli.client()).subscribe((event) => {
    if (event.type !== 'recall.progress') return;
    cli.progress(`Embedding: ${event.done.toLocaleString('en')} of ${event.total.toLocaleString('en')}`);
  });
  const { model, unembedded } = await cli.call('recall.status', {});
  if (unembedded === 0) return;
  if (model === null) {
    cli.warn('There is no embedding model yet, so recall goes by words alone. Run `reverie memory init` to get one.');
    return;
  }
  await cli.call('recall.embedBacklog', {}).catch((error: unknown) => {
    const { code, message } = toFailure(error);
    throw new ReverieError(code, `The import is stored, but embedding stopped. ${message}`, { cause: error });
  });
}

function describe({ conversations, messages, memories }: ImportCounts): string {
  return [
    counted(conversations, 'conversation'),
    counted(messages, 'message'),
    counted(memories, 'memory', 'memories'),
  ].join(', ');
}

function summary(report: ImportReport, dryRun: boolean): string {
  const formats = report.formats.map((format) => FORMAT_NAMES[format]).join(', ');
  const lines = [`${dryRun ? 'Would add' : 'Added'} ${describe(report)} (${formats}).`];
  if (report.duplicates > 0) lines.push(`Left out ${counted(report.duplicates, 'duplicate')}.`);
  if (report.id !== null && report.memories > 0) {
    lines.push(`The memories await review: \`reverie proposals list\`, or \`reverie imports approve ${report.id}\`.`);
  }
  return lines.join('\n');
}

function rowOf(past: PastImport): string[] {
  return [past.id, isoDay(past.startedAt), past.state, describe(past), past.name];
}
