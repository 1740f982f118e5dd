import type { Command } from 'commander';
import { ReverieError } from '#shared/errors.ts';
import type { Cli } from '../cli.ts';
import { table } from '../terminal.ts';
import { type ServeFlags, serveUntil, stopSignal, withServeFlags } from './serve.ts';

async function runSelfTest(cli: Cli): Promise<void> {
  const { selfTest } = await import('../../desktop/self-test.ts');
  const steps = await selfTest(cli.env, { say: (line) => cli.warn(line), signal: stopSignal() });
  const ok = steps.every(({ state }) => state !== 'failed');
  cli.print({ ok, steps }, () => table(steps.map(({ name, state, detail }) => [state, name, detail])));
  if (!ok) throw new ReverieError('unavailable', 'The self-test failed. "reverie doctor" may know why.');
}

export function addApp(program: Command, cli: Cli): void {
  // It is the default only when no command is named, so that a mistyped one is still reported as such.
  const isDefault = process.argv[2]?.startsWith('-') ?? true;
  withServeFlags(program.command('app', { isDefault }))
    .description('open the desktop app, or else serve it for a browser; reverie alone does this')
    .option('--self-test', 'open the window on an empty store, make one call, embed one text, and exit with the result')
    .action(async (flags: ServeFlags & { selfTest?: boolean }) => {
      if (flags.selfTest) return runSelfTest(cli);
      const { openDesktop } = await import('../../desktop/open.ts');
      const signal = stopSignal();
      const obstacle = await openDesktop(cli.env, {
        switches: flags.sample ? ['--sample'] : [],
        say: (line) => cli.warn(line),
        signal,
      });
      if (obstacle === null) return;
      cli.warn(`${obstacle}, so Reverie is served for a browser.`);

      await serveUntil(signal, cli, flags);
    });
}
