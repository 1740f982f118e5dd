import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { Argument, type Command } from 'commander';
import { Permission, type ToolServer, type Verdict } from '#shared/api/tools.ts';
import { replaceCitations } from '#shared/citations.ts';
import { hasCode, ReverieError, toFailure } from '#shared/errors.ts';
import { systemCode } from '../../../adapters/system/index.ts';
import type { Cli } from '../cli.ts';
import { collect, wholeNumber } from '../options.ts';
import { counted, oneLine, table } from '../terminal.ts';
import { describeApproval, howToAnswer, replyTo } from './approvals.ts';

interface AddOptions {
  url?: string;
  env?: string[];
  header?: string[];
  timeout?: number;
  replace?: boolean;
}

const DESCRIPTION_CHARS = 70;

function describe({ name, target, secrets, enabled, tools, problem }: ToolServer): string {
  const state = enabled ? counted(tools.length, 'tool') : 'off';
  const rows = tools.map((tool) => [
    `  ${tool.permission}`,
    tool.name,
    oneLine(tool.description).slice(0, DESCRIPTION_CHARS),
  ]);
  return [
    `${name} (${state})  ${target}${secrets.length > 0 ? `  with ${secrets.join(', ')}` : ''}`,
    problem && `  Problem: ${problem}`,
    enabled && table(rows),
  ]
    .filter(Boolean)
    .join('\n');
}

/** A server that did not start is kept, but the command has failed. */
function report(cli: Cli, servers: ToolServer[]): void {
  cli.print({ servers }, () => servers.map(describe).join('\n\n'));
  const failed = servers.find(({ enabled, problem }) => enabled && problem !== null);
  if (failed)
    throw new ReverieError(
      'unavailable',
      `"${failed.name}" did not start. To try again: reverie tools check ${failed.name}`,
    );
}

function withReplaceHint(error: unknown): never {
  throw hasCode(error, 'conflict')
    ? new ReverieError('conflict', `${error.message} Add --replace to replace it.`)
    : error;
}

/** With a name alone the value is this shell's, so that a secret need not be an argument. */
function variable(cli: Cli, given: string): [string, string] {
  const [, name = '', value = cli.env[name]] = /^([^=]*)(?:=(.*))?$/s.exec(given) ?? [];
  if (value === undefined)
    throw new ReverieError('invalid-input', '--env takes NAME=VALUE, or the name of a variable that is set.');
  return [name, value];
}

function header(given: string): [string, string] {
  const [, name, value = ''] = /^([^:]+):(.*)$/s.exec(given) ?? [];
  if (name === undefined) throw new ReverieError('invalid-input', '--header takes "Name: value".');
  return [name.trim(), value.trim()];
}

function definitionOf(cli: Cli, [first, ...args]: string[], options: AddOptions): Record<string, unknown> {
  const isAddress = options.url === undefined && args.length === 0 && /^https?:\/\//i.test(first ?? '');
  const [command, url] = isAddress ? [undefined, first] : [first, options.url];
  if (url === undefined ? options.header : options.env)
    throw new ReverieError('invalid-input', '--env goes with a command, and --header with an address.');
  return {
    command,
    args,
    cwd: process.cwd(),
    env: Object.fromEntries((options.env ?? []).map((given) => variable(cli, given))),
    url,
    headers: Object.fromEntries((options.header ?? []).map(header)),
    timeoutSeconds: options.timeout,
  };
}

async function textOf(file: string): Promise<string> {
  const { decodeText } = await import('../../../adapters/system/text.ts');
  try {
    return decodeText(await (file === '-' ? buffer(process.stdin) : readFile(file)));
  } catch (error) {
    const cause = systemCode(error) === 'ENOENT' ? 'it is not there' : toFailure(error).message;
    throw new ReverieError('unreadable-file', `${file} cannot be read: ${cause}.`);
  }
}

/** With no app running, the reply goes on only while this command does. */
async function answer(cli: Cli, id: string, verdict: Verdict): Promise<void> {
  const { threadId, messageId } = await cli.call('tools.answer', { id, verdict });
  const answered = messageId === null ? { threadId, answer: 'Answered.' } : await replyTo(cli, { threadId, messageId });
  cli.print(answered, () => replaceCitations(answered.answer, () => ''));
}

function addServerCommands(tools: Command, cli: Cli): void {
  tools
    .command('list', { isDefault: true })
    .description('each server, with its tools and whether they ask first')
    .action(async () => {
      const servers = await cli.call('tools.list', {});
      const none = 'There are no tool servers. To add one: reverie tools add NAME -- COMMAND';
      cli.print({ servers }, () => servers.map(describe).join('\n\n') || none);
    });
  tools
    .command('add <name> [command...]')
    .description('add a server by its command, after "--", or by its address')
    .option('--url <address>', 'a server that is reached over HTTP')
    .option('--env <name[=value]>', "a variable for the command; with no value, this shell's", collect)
    .option('--header <name: value>', 'a header for the address; ${NAME} in it is read from the environment', collect)
    .option('--timeout <seconds>', 'how long it may take to answer a call (default: 120)', wholeNumber)
    .option('--replace', 'in place of a server of that name')
    .action(async (name: string, words: string[], options: AddOptions) => {
      const server = definitionOf(cli, words, options);
      report(cli, await cli.call('tools.add', { name, server, replace: options.replace }).catch(withReplaceHint));
    });
  tools
    .command('import <file>')
    .description('add the servers in a file of "mcpServers" JSON; "-" reads standard input')
    .option('--replace', 'in place of servers of the same names')
    .action(async (file: string, { replace }: { replace?: boolean }) => {
      report(cli, await cli.call('tools.paste', { text: await textOf(file), replace }).catch(withReplaceHint));
    });
  tools
    .command('check <name>')
    .description('start a server afresh, and read its tools again')
    .action(async (name: string) => report(cli, [await cli.call('tools.check', { name })]));
  for (const [verb, enabled] of [
    ['enable', true],
    ['disable', false],
  ] as const)
    tools
      .command(`${verb} <name>`)
      .description(enabled ? 'offer its tools again' : 'keep a server, but offer none of its tools')
      .action(async (name: string) => report(cli, [await cli.call('tools.enable', { name, enabled })]));
  tools
    .command('remove <name>')
    .description('remove a server, with its secrets')
    .option('--yes', 'do not ask')
    .action(async (name: string, { yes }: { yes?: boolean }) => {
      await cli.confirm(`Remove ${name}, with its variables and headers?`, yes);
      await cli.call('tools.remove', { name });
      cli.print({ name }, () => `Removed ${name}.`);
    });
  tools
    .command('permit <name> <tool>')
    .addArgument(new Argument('<permission>').choices(Permission.options))
    .description('have a tool ask first, always run, or not be offered')
    .action(async (name: string, tool: string, permission: Permission) => {
      const server = await cli.call('tools.permit', { name, tool, permission });
      cli.print({ servers: [server] }, () => `${tool} from ${name}: ${permission}.`);
    });
}

export function addTools(program: Command, cli: Cli): void {
  const tools = program
    .command('tools')
    .description('MCP servers whose tools a chat may use, and calls that wait for you');
  addServerCommands(tools, cli);
  tools
    .command('pending')
    .description('the calls that wait for your answer')
    .action(async () => {
      const { approvals } = await cli.call('tools.approvals', {});
      const each = approvals.map((approval) => `${describeApproval(approval)}\n${howToAnswer(approval)}`);
      cli.print({ approvals }, () => each.join('\n\n') || 'No call is waiting.');
    });
  tools
    .command('allow <id>')
    .description('let a waiting call run, and print the reply')
    .option('--always', 'and do not ask about this tool again')
    .action((id: string, { always }: { always?: boolean }) => answer(cli, id, always ? 'always' : 'once'));
  tools
    .command('deny <id>')
    .description('decline a waiting call, and print the reply')
    .action((id: string) => answer(cli, id, 'no'));
}
