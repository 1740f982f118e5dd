import { randomUUID } from 'node:crypto';
import { Argument, type Command, Option } from 'commander';
import {
  DATE_ORDERS,
  FORMAT_NAMES,
  type ImportCounts,
  type ImportPreview,
  type ImportQuestion,
  type ImportReport,
  type PastImport,
  type ReadOptions,
  type WatchedImport,
} from '#shared/api/imports.ts';
import { ReverieError, toFailure } from '#shared/errors.ts';
import { isoDay } from '#shared/time.ts';
import { fullPath } from '../../../adapters/import-files/places.ts';
import type { Cli } from '../cli.ts';
import { counted, table } from '../terminal.ts';
import { undoPreviewText } from './forget.ts';

const SPEAKERS_NAMED = 10;

interface Options extends ReadOptions {
  dryRun?: boolean;
  scope?: string;
  watch?: boolean;
  private?: boolean;
  embed: boolean;
}

export function addImport(program: Command, cli: Cli): void {
  program
    .command('import')
    .description('bring in chat exports, transcripts, notes or memories; the format is found from the content')
    .argument('<paths...>', 'files, folders or zips')
    .option('--dry-run', 'say what would be added, and store nothing')
    .option('--scope <project>', 'put everything in this project')
    .option('--private', 'keep all that it adds from every client')
    .option('--encoding <name>', 'read text files in this encoding, such as utf-8, windows-1251 or gbk')
    .option('--me <name>', 'your name in a chat between people; repeat it for several, or give "" for none', addName)
    .addOption(new Option('--date-order <order>', 'how to read a date such as 01/02/2024').choices(DATE_ORDERS))
    .option('--watch', 'go on taking in new and changed files from these folders, whenever the app is running')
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
    .option('--dry-run', 'only list what would go, and what would stay')
    .action(async (id: string, { yes, dryRun }: { yes?: boolean; dryRun?: boolean }) => {
      if (dryRun || !yes) {
        const plan = await cli.call('imports.previewUndo', { id });
        if (dryRun) {
          cli.print(plan, () => undoPreviewText(plan));
          return;
        }
        cli.warn(undoPreviewText(plan));
      }
      await cli.confirm(`Undo ${id}?`, yes);
      await cli.call('imports.undo', { id });
      cli.print({ id }, () => `Undid ${id}.`);
    });
  imports
    .command('find')
    .description('look for the usual folders of Claude Code, Codex, Gemini CLI, Cursor and LM Studio')
    .action(async () => {
      const result = await cli.call('imports.usualFolders', {});
      cli.print(result, () => table(result.folders.map(({ app, path }) => [app, path])) || 'None was found.');
    });
  addWatching(imports, cli);
}

function addWatching(imports: Command, cli: Cli): void {
  imports
    .command('watched')
    .description('list the watched folders, and the files that have been deleted from them')
    .action(async () => {
      const result = await cli.call('imports.watched', {});
      cli.print(result, () => result.watched.map(watchedText).join('\n') || 'No folder is watched.');
    });
  imports
    .command('unwatch <id>')
    .description('stop watching a folder; what has come in stays')
    .action(async (id: string) => {
      await cli.call('imports.unwatch', { id });
      cli.print({ id }, () => `${id} is no longer watched.`);
    });
  imports
    .command('deleted')
    .description('keep or remove what came from the files that were deleted from a watched folder')
    .argument('<id>')
    .addArgument(new Argument('<decision>').choices(['keep', 'remove']))
    .option('--yes', 'do not ask first')
    .action(async (id: string, decision: 'keep' | 'remove', { yes }: { yes?: boolean }) => {
      if (decision === 'remove') await cli.confirm('Take those files out of recall, and prune their memories?', yes);
      const result = await cli.call('imports.settleDeleted', { id, decision });
      const done =
        decision === 'keep' ? 'Kept' : `Pruned ${counted(result.memories, 'memory', 'memories')}, and removed`;
      cli.print(result, () => `${done} what came from ${counted(result.files, 'deleted file')}.`);
    });
}

function watchedText({ id, paths, syncedAt, failure, deleted }: WatchedImport): string {
  const lines = [
    `${id}  ${paths.join(', ')}  ${failure?.message ?? (syncedAt ? `read on ${isoDay(syncedAt)}` : 'not read yet')}`,
  ];
  lines.push(...deleted.map(({ name }) => `deleted: ${name}`));
  if (deleted.length > 0) lines.push(`Answer with \`reverie imports deleted ${id} keep\`, or \`remove\`.`);
  return lines.join('\n  ');
}

function addName(name: string, names: string[] = []): string[] {
  return name.trim() ? [...names, name] : names;
}

async function importPaths(cli: Cli, paths: string[], options: Options): Promise<void> {
  const { dryRun = false, scope, embed, encoding, me, dateOrder, watch } = options;
  const ticket = randomUUID();
  (await cli.client()).subscribe((event) => {
    if (event.type !== 'imports.progress' || event.ticket !== ticket || event.share === 1) return;
    cli.progress(`Reading ${event.file}: ${Math.floor(event.share * 100)}%, ${describe(event.counts)}`);
  });
  // The engine may be another process, with another working folder.
  const request = { paths: paths.map((path) => fullPath(path)), scope, ticket, encoding, me, dateOrder, watch };
  const preview = dryRun ? await cli.call('imports.preview', request) : undefined;
  const report = preview ?? (await cli.call('imports.run', { ...request, private: options.private }));
  if (options.private && report.duplicates > 0)
    cli.warn('What was imported before is left as it was. Mark its import with `reverie private ID`.');

  for (const { reason, count, places } of report.skipped) {
    cli.warn(
      `Skipped ${count.toLocaleString('en')} × ${reason}: ${places.join('; ')}${count > places.length ? '; …' : ''}`,
    );
  }
  const isEmpty = report.messages + report.memories + report.duplicates + report.updated === 0 && !watch;
  if (isEmpty) cli.warn('No messages or memories were found.');
  for (const { encoding: name, count, places } of report.encodings) {
    const files = `${counted(count, 'file')} as ${name}: ${places.join('; ')}${count > places.length ? '; …' : ''}`;
    const undo = report.id === null ? '' : `run \`reverie imports undo ${report.id}\` and `;
    cli.warn(`Read ${files}. If the text is garbled, ${undo}name the right encoding with --encoding.`);
  }
  // Only a preview has the questions in full, since they quote the files and a report is stored.
  const asked = report.unanswered.length > 0 ? (preview ?? (await cli.call('imports.preview', request))).questions : [];
  const blocking = isEmpty && !dryRun ? asked.find(({ option }) => option === 'dateOrder') : undefined;
  for (const question of asked) if (question !== blocking) cli.warn(wordingOf(question));
  if (report.secretsMasked > 0) cli.warn(`Keys or tokens were masked in ${counted(report.secretsMasked, 'message')}.`);
  cli.print(report, () => [summary(report, options), ...(preview?.firstLines ?? []).map(beginning)].join('\n\n'));
  if (embed && !dryRun) await embedBacklog(cli);

  const unread = blocking ? [{ code: 'unreadable-file' as const, message: wordingOf(blocking) }] : [];
  const [refused, ...others] = [...report.refused, ...unread];
  if (!refused) return;
  for (const { message } of others) cli.warn(message);
  throw new ReverieError(refused.code, refused.message);
}

function wordingOf(question: ImportQuestion): string {
  if (question.option === 'dateOrder') {
    return `In ${question.place}, the date ${question.example} is ambiguous. Say --date-order dmy if the day comes first, or mdy if the month does.`;
  }
  const names = question.speakers.slice(0, SPEAKERS_NAMED).map(({ name }) => name);
  return `Which of these are you: ${names.join(', ')}${question.speakers.length > names.length ? ', …' : ''}? None of their words count as yours. To change that, import again with --me NAME.`;
}

function beginning({ file, encoding, lines }: ImportPreview['firstLines'][number]): string {
  return [`${file} (${encoding}) begins:`, ...lines].join('\n  ');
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

function summary(report: ImportReport, { dryRun, watch }: Options): string {
  const formats = report.formats.map((format) => FORMAT_NAMES[format]).join(', ');
  const lines = [`${dryRun ? 'Would add' : 'Added'} ${describe(report)}${formats && ` (${formats})`}.`];
  if (report.updated > 0)
    lines.push(`${dryRun ? 'Would update' : 'Updated'} ${counted(report.updated, 'item')} from earlier imports.`);
  if (report.duplicates > 0) lines.push(`Left out ${counted(report.duplicates, 'duplicate')}.`);
  if (report.id !== null && report.memories > 0) {
    lines.push(`The memories await review: \`reverie proposals list\`, or \`reverie imports approve ${report.id}\`.`);
  }
  if (watch && report.id !== null)
    lines.push(`Changes will come in while the app runs, until \`reverie imports unwatch ${report.id}\`.`);
  return lines.join('\n');
}

function rowOf(past: PastImport): string[] {
  return [past.id, isoDay(past.startedAt), past.state, describe(past), past.name];
}
