import { once } from 'node:events';
import { type Command, InvalidArgumentError } from 'commander';
import { hasDisplay } from '../../desktop/binary.ts';
import { locate } from '../../wiring/paths.ts';
import type { Cli } from '../cli.ts';
import { wholeNumber } from '../options.ts';

export interface ServeFlags {
  port?: number;
  open: boolean;
  sample: boolean;
}

const HIGHEST_PORT = 65_535;

export function addServe(program: Command, cli: Cli): void {
  withServeFlags(program.command('serve').description('show the app in a browser, and print its address')).action(
    (flags: ServeFlags) => serveUntil(stopSignal(), cli, flags),
  );
}

export function withServeFlags(command: Command): Command {
  return command
    .option('--port <number>', 'the port to serve on; 0 takes any free one', portNumber)
    .option('--no-open', 'do not open a browser')
    .option('--sample', 'start in the sample, which has a store of its own', false);
}

/** The listeners stay, because npm repeats a Ctrl-C, and the second one must not cut the closing short. */
export function stopSignal(): AbortSignal {
  const stopping = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stopping.abort());
  return stopping.signal;
}

export async function serveUntil(stopped: AbortSignal, cli: Cli, flags: ServeFlags): Promise<void> {
  const { startServing } = await import('../../http/index.ts');
  const { folderWarning } = await import('../../machine/folder.ts');
  const warning = folderWarning(locate(cli.env).storeFile);
  if (warning !== null) cli.warn(warning);
  if (flags.sample && !cli.json())
    cli.warn('Opening the sample. It may take a few seconds to live through its months.');
  const serving = await startServing(cli.env, flags);
  try {
    const { url } = serving;
    cli.print({ url }, () => url);
    if (!cli.json()) cli.warn('Reverie is running at that address. Press Ctrl-C to stop it.');
    if (flags.open && hasDisplay(cli.env)) await openBrowser(cli, url);
    if (!stopped.aborted) await once(stopped, 'abort');
  } finally {
    await serving.close();
  }
}

async function openBrowser(cli: Cli, url: string): Promise<void> {
  const { default: open } = await import('open');
  await open(url).catch(() => cli.warn('No browser could be opened. Open the address yourself.'));
}

function portNumber(text: string): number {
  const port = wholeNumber(text);
  if (port > HIGHEST_PORT) throw new InvalidArgumentError(`It must be ${HIGHEST_PORT} or less.`);
  return port;
}
