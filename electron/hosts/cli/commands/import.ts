import { randomUUID } from 'node:crypto';
import { type Command, Option } from 'commander';
import {
  DATE_ORDERS,
  FORMAT_NAMES,
  type ImportCounts,
  type ImportPreview,
  type ImportQuestion,
  type ImportReport,
  type ReadOptions,
} from '#shared/api/imports.ts';
import { ReverieError, toFailure } from '#shared/errors.ts';
import { fullPath } from '../../../adapters/import-files/places.ts';
import type { Cli } from '../cli.ts';
import { counted } from '../terminal.ts';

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
}

function addName(name: string, names: string[] = []): string[] {
  return name.trim() ? [...names, name] : names;
}

async function importPaths(cli: Cli, paths: string[], options: Options): Promise<void> {
  const { dryRun = false, scope, embed, encoding, me, dateOrder, watch } = options;
  const ticket = randomUUID();
  (await cli.client()).subscribe((event) => {
    if (event.type !== 'imports.progress' || event.ticket !== ticket || event.share === 1) return;
    cli.progress(`Reading ${event.file}: ${Math.floor(event.share * 100)}%, ${countsText(event.counts)}`);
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

export function countsText({ conversations, messages, memories }: ImportCounts): string {
  return [
    counted(conversations, 'conversation'),
    counted(messages, 'message'),
    counted(memories, 'memory', 'memories'),
  ].join(', ');
}

function summary(report: ImportReport, { dryRun, watch }: Options): string {
  const formats = report.formats.map((format) => FORMAT_NAMES[format]).join(', ');
  const lines = [`${dryRun ? 'Would add' : 'Added'} ${countsText(report)}${formats && ` (${formats})`}.`];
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
