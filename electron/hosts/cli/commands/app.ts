import type { Command } from 'commander';
import type { Cli } from '../cli.ts';
import { type ServeFlags, serveUntil, stopSignal, withServeFlags } from './serve.ts';

export function addApp(program: Command, cli: Cli): void {
  // It is the default only when no command is named, so that a mistyped one is still reported as such.
  const isDefault = process.argv[2]?.startsWith('-') ?? true;
  withServeFlags(program.command('app', { isDefault }))
    .description('open the desktop app, or else serve it for a browser; reverie alone does this')
    .action(async (flags: ServeFlags) => {
      const { openDesktop } = await import('../../desktop/open.ts');
      const signal = stopSignal();
      const obstacle = await openDesktop(cli.env, { sample: flags.sample, say: (line) => cli.warn(line), signal });
      if (obstacle === null) return;
      cli.warn(`${obstacle}, so Reverie is served for a browser.`);
      await serveUntil(signal, cli, flags);
    });
}
