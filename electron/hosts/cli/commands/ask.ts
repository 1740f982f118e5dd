import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { type Command, Option } from 'commander';
import type { Answered } from '#shared/api/chat.ts';
import type { Client } from '#shared/api/index.ts';
import { AWAITING_VERDICT } from '#shared/api/tools.ts';
import { checkFileSize } from '#shared/attachment.ts';
import { citedIds, replaceCitations } from '#shared/citations.ts';
import { ReverieError } from '#shared/errors.ts';
import { isoDay, SECOND } from '#shared/time.ts';
import { systemCode } from '../../../adapters/system/index.ts';
import type { Cli } from '../cli.ts';
import { collect } from '../options.ts';
import { oneLine } from '../terminal.ts';
import { isStillUnderWay } from '../waiting.ts';
import { replyTo } from './approvals.ts';
import { offerToForget } from './standing.ts';

interface AskOptions {
  thread?: string;
  new?: boolean;
  scope?: string;
  attach?: string[];
  model?: string;
}

const PREVIEW_CHARS = 80;
const LOOK_EVERY_MS = 3 * SECOND;

/** Prints a conversation's replies as they stream, with citations as numbers. Gives the ids in the order of their numbers. */
function followReplies(
  cli: Cli,
  client: Client,
  isOurs: (threadId: string) => boolean,
): { cited: string[]; printed: () => boolean } {
  const cited: string[] = [];
  let printed = false;
  client.subscribe((event) => {
    if (event.type !== 'chat.delta' || !isOurs(event.threadId)) return;
    cited.push(...citedIds(event.text).filter((id) => !cited.includes(id)));
    cli.write((printed && event.offset === 0 ? '\n\n' : '') + forTerminal(event.text, cited));
    printed = true;
  });
  return { cited, printed: () => printed };
}

function forTerminal(text: string, cited: readonly string[]): string {
  return replaceCitations(text, (id) => `[${cited.indexOf(id) + 1}]`);
}

async function footnote(cli: Cli, id: string, index: number): Promise<string> {
  const { block } = await cli.call('memory.inspect', { id });
  const from = block.role === 'document' && block.speaker !== null ? `${block.speaker}: ` : '';
  return `[${index + 1}] ${id}  ${isoDay(block.createdAt, block.utcOffset)}  ${from}${oneLine(block.text).slice(0, PREVIEW_CHARS)}`;
}

/** `streamed` has the citations of a reply that is on screen already. One that another host wrote is printed whole. */
async function printEnding(cli: Cli, { answer, citations }: Answered, streamed: string[] | null): Promise<void> {
  if (!streamed) cli.write(`${forTerminal(answer, citations)}\n`);
  const notes = await Promise.all((streamed ?? citations).map((id, index) => footnote(cli, id, index)));
  if (notes.length > 0) cli.write(`\n${notes.join('\n')}\n`);
}

/** Says once each thing that holds the reply up, until the reply has ended. */
async function tellWaits(cli: Cli, threadId: string, ended: Promise<unknown>, midLine: () => boolean): Promise<void> {
  const told = new Set<string>();
  while (await isStillUnderWay(ended, LOOK_EVERY_MS)) {
    const { inProgress } = await cli.call('conversations.messages', { id: threadId, limit: 1 });
    if (!inProgress || told.has(inProgress.activity.words)) continue;
    const { words, stalled, givesUpInMs } = inProgress.activity;
    if (!stalled || words === AWAITING_VERDICT) continue;
    told.add(words);
    const limit = givesUpInMs === null ? '' : ` Giving up in ${Math.round(givesUpInMs / SECOND)} s.`;
    cli.warn(`${midLine() ? '\n' : ''}${words}…${limit}`);
  }
}

async function contentOf(path: string): Promise<Buffer> {
  try {
    const facts = await stat(path);
    if (facts.isDirectory()) throw new ReverieError('invalid-input', `${path} is a folder. Attach the files in it.`);
    checkFileSize(path, facts.size);
    return await readFile(path);
  } catch (cause) {
    const code = systemCode(cause);
    if (cause instanceof ReverieError) throw cause;
    if (code === 'ENOENT') throw new ReverieError('not-found', `There is no file at ${path}. Check the path.`);
    throw new ReverieError('unreadable-file', `${path} cannot be read (${code}). Check its permissions.`, { cause });
  }
}

async function attach(cli: Cli, path: string): Promise<string> {
  const base64 = (await contentOf(path)).toString('base64');
  return (await cli.call('attachments.add', { name: basename(path), base64 })).id;
}

async function ask(cli: Cli, text: string, options: AskOptions): Promise<void> {
  const attachmentIds = await Array.fromAsync(options.attach ?? [], (path) => attach(cli, path));
  const followed = new Set<string>();
  const stream = followReplies(cli, await cli.client(), (id) => followed.has(id));
  const sent = await cli.call('chat.send', {
    text,
    threadId: options.new ? 'new' : options.thread,
    scope: options.scope,
    attachmentIds,
    model: options.model,
  });
  const { threadId } = sent;
  if (!cli.json()) followed.add(threadId);
  if (sent.route === 'continued') cli.warn(`Continuing ${threadId}. Use --new for a new conversation.`);
  const answering = replyTo(cli, sent).finally(() => {
    if (stream.printed()) cli.write('\n');
  });
  const [answered] = await Promise.all([answering, tellWaits(cli, threadId, answering, stream.printed)]);
  if (cli.json()) cli.print({ ...sent, ...answered }, () => '');
  else await printEnding(cli, answered, stream.printed() ? stream.cited : null);
  // With no app running, nothing else would see this turn's capture through.
  const captured = await cli.call('capture.finish', { threadId });
  for (const id of [...answered.proposals, ...captured.proposalIds])
    cli.warn(`To keep it: reverie proposals approve ${id}`);
  if (captured.failure) cli.warn(`This turn will be read for memories later. ${captured.failure.message}`);
  if (answered.toForget && !cli.json()) await offerToForget(cli, answered.toForget);
}

export function addAsk(program: Command, cli: Cli): void {
  program
    .command('ask <text...>')
    .description('one chat turn, streamed')
    .addOption(new Option('--thread <id>', 'continue this conversation').conflicts('new'))
    .option('--new', 'start a new conversation; with neither flag, the message is routed')
    .option('--scope <project>', 'put the conversation in a project')
    .option('--attach <file>', 'send an image, a PDF, a Word document or a text file with it; can be repeated', collect)
    .option('--model <provider/model>', 'another model for this conversation, which is new unless --thread names one')
    .action((words: string[], options: AskOptions) => ask(cli, words.join(' '), options));
}
