import { Argument, type Command } from 'commander';
import { ClientName } from '#shared/api/connect.ts';
import type { Cli } from '../cli.ts';
import { stopSignal } from './serve.ts';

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
      cli.print({ client, changes }, () => [...shown, ending].join('\n'));
    });
}

export function addClients(program: Command, cli: Cli): void {
  program
    .command('mcp')
    .description('the MCP server, on standard input and output')
    .action(async () => {
      const stopped = stopSignal();
      await (await import('../../mcp/index.ts')).serveMcp(cli.env, stopped);
    });
  program
    .command('hook [event]')
    .description("one of Claude Code's hooks, with its JSON on standard input; it always exits 0")
    // To Claude Code, the exit code of a wrong call means "block the prompt".
    .allowUnknownOption()
    .allowExcessArguments()
    .action(async (event: string | undefined) => (await import('../../hooks/run.ts')).runHook(cli.env, event));
  addConnection(program, cli, 'connect', 'set a client up to use this memory');
  addConnection(program, cli, 'disconnect', 'remove what connect added, and nothing else');
}
