import { Argument, type Command } from 'commander';
import { type ClientList, Grant, GRANT_MEANINGS, occasionOf, type Receipt } from '#shared/api/clients.ts';
import { AFTER_CONNECTING, ClientName } from '#shared/api/connect.ts';
import { isoInstant } from '#shared/time.ts';
import type { Cli } from '../cli.ts';
import { wholeNumber } from '../options.ts';
import { stopSignal } from './serve.ts';

const CHOOSING = '"reverie clients list" shows what it may read, and "reverie clients grant" changes that.';

function addConnection(program: Command, cli: Cli, verb: 'connect' | 'disconnect', description: string): void {
  program
    .command(verb)
    .description(description)
    .addArgument(new Argument('<client>').choices(ClientName.options))
    .option('--dry-run', 'show the change without making it', false)
    .option('--yes', 'accepted for scripts; it never asks, since the file is backed up')
    .action(async (client: ClientName, { dryRun }: { dryRun: boolean }) => {
      // Not through a running app: it is this shell's home and this copy of Reverie that are meant.
      const { setConnected } = await import('../../connect/index.ts');
      const { changes } = setConnected(cli.env, { client, connected: verb === 'connect', preview: dryRun });
      const shown = changes.map(
        ({ file, diff, backup }) => `${file}\n${diff}${backup === null ? '' : `The old file is kept as ${backup}\n`}`,
      );
      const ending =
        changes.length === 0
          ? `${client} is already ${verb}ed.`
          : dryRun
            ? 'Nothing was changed.'
            : `${client} is ${verb}ed. Restart it to pick that up.`;
      const next = verb === 'connect' && !dryRun && changes.length > 0 ? [AFTER_CONNECTING[client], CHOOSING] : [];
      cli.print({ client, changes }, () => [...shown, ending, ...next].filter(Boolean).join('\n'));
    });
}

function showClients({ clients, toNarrow }: ClientList): string {
  if (clients.length === 0) return 'No client is connected. "reverie connect" sets one up.';
  const lines = clients.map(({ id, connected, grant, seenAt, receipts }) => {
    const seen = seenAt === null ? 'has not called yet' : `last called ${isoInstant(seenAt)}, receipts: ${receipts}`;
    return `${id}  ${grant}: ${GRANT_MEANINGS[grant]}\n  ${connected ? 'connected' : 'not set up by connect'}; ${seen}`;
  });
  const advice = `Reading everything by default: ${toNarrow.join(', ')}. "reverie clients grant CLIENT memories" narrows that.`;
  return [...lines, ...(toNarrow.length > 0 ? ['', advice] : [])].join('\n');
}

function showReceipt(receipt: Receipt): string {
  const { at, client, scope, ids, forgotten, blocks } = receipt;
  const previews = new Map(blocks.map(({ id, preview }) => [id, preview]));
  return [
    `${isoInstant(at)}  ${client}  ${occasionOf(receipt)}${scope === null ? '' : ` in ${scope}`}`,
    ...ids.map((id) => `${id}  ${previews.get(id)?.slice(0, 80).toWellFormed() ?? ''}`.trimEnd()),
    ...(forgotten > 0 ? [`and ${forgotten} since forgotten`] : []),
  ].join('\n  ');
}

function addGrants(clients: Command, cli: Cli): void {
  clients
    .command('list', { isDefault: true })
    .description('who is connected, and what each may read')
    .action(async () => {
      const list = await cli.call('clients.list', {});
      cli.print(list, () => showClients(list));
    });
  clients
    .command('grant <client>')
    .description('set what a client may read, from its next call')
    .addArgument(new Argument('<grant>').choices(Grant.options))
    .action(async (client: string, grant: Grant) => {
      const granted = await cli.call('clients.grant', { client, grant });
      cli.print(granted, () => `${granted.client} now reads ${GRANT_MEANINGS[grant]}.`);
    });
  clients
    .command('log [client]')
    .description('what was given to whom, newest first')
    .option('--limit <n>', 'how many receipts', wholeNumber, 20)
    .option('--before <seq>', 'only those before this receipt', wholeNumber)
    .action(async (client: string | undefined, page: { limit: number; before?: number }) => {
      const { receipts } = await cli.call('clients.log', { client, ...page });
      cli.print(
        { receipts: receipts.map((receipt) => ({ ...receipt, blocks: undefined })) },
        () => receipts.map(showReceipt).join('\n') || 'Nothing has been given.',
      );
    });
}

export function addClients(program: Command, cli: Cli): void {
  addGrants(program.command('clients').description('what each client may read, and what it was given'), cli);
  program
    .command('mcp')
    .description('the MCP server, on standard input and output')
    .action(async () => {
      const stopped = stopSignal();
      await (await import('../../mcp/index.ts')).serveMcp(cli.env, stopped);
    });
  program
    .command('hook [event]')
    .description("one of Claude Code's or Codex's hooks, with its JSON on standard input; it always exits 0")
    // To Claude Code, the exit code of a wrong call means "block the prompt".
    .allowUnknownOption()
    .allowExcessArguments()
    .action(async (event: string | undefined) => (await import('../../hooks/run.ts')).runHook(cli.env, event));
  addConnection(program, cli, 'connect', 'set a client up to use this memory');
  addConnection(program, cli, 'disconnect', 'remove what connect added, and nothing else');
}
