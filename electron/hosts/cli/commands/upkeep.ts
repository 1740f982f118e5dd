import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import type { Contents, Restored } from '#shared/api/upkeep.ts';
import { hasCode, ReverieError } from '#shared/errors.ts';
import { fullPath } from '../../../adapters/import-files/places.ts';
import { locate } from '../../wiring/paths.ts';
import type { Cli } from '../cli.ts';
import { counted, table } from '../terminal.ts';

interface Consent {
  yes?: boolean;
}

const COPIES = [
  ['backup', 'upkeep.backup', 'write a consistent copy of the store', 'Backed up'],
  ['export', 'upkeep.export', 'write everything as JSON Lines', 'Exported'],
] as const;

function contentsText({ conversations, messages, memories }: Contents): string {
  return `${counted(memories, 'memory', 'memories')} and ${counted(messages, 'message')} in ${counted(conversations, 'conversation')}`;
}

/** Says what is at stake even where there is no terminal to ask at. */
async function consent(cli: Cli, stake: string, question: string, yes: boolean | undefined): Promise<void> {
  if (!yes) cli.warn(stake);
  await cli.confirm(question, yes);
}

async function restoreInEngine(cli: Cli, file: string, yes: boolean | undefined): Promise<Restored> {
  try {
    return await cli.call('upkeep.restore', { file, replace: yes });
  } catch (error) {
    if (!hasCode(error, 'conflict')) throw error;
    await consent(cli, error.message, 'Go on? What it holds now is kept as a backup.', yes);
    return cli.call('upkeep.restore', { file, replace: true });
  }
}

async function restore(cli: Cli, file: string, yes: boolean | undefined): Promise<Restored> {
  try {
    return await restoreInEngine(cli, file, yes);
  } catch (error) {
    if (!hasCode(error, 'store-damaged', 'not-a-store')) throw error;
    await consent(cli, `${locate(cli.env).storeFile} cannot be used.`, 'Set it aside, and restore in its place?', yes);
    await cli.close();
    const { restoreWithoutEngine } = await import('./upkeep-rescue.ts');
    return restoreWithoutEngine(cli.env, file);
  }
}

export function addUpkeep(program: Command, cli: Cli): void {
  for (const [name, method, description, done] of COPIES) {
    program
      .command(name)
      .description(description)
      .argument('<file>')
      .option('-y, --yes', 'overwrite the file without asking')
      .action(async (given: string, { yes }: Consent) => {
        const file = fullPath(given);
        const overwrite = existsSync(file);
        if (overwrite) await consent(cli, `${file} is there already.`, 'Overwrite it?', yes);
        const written = await cli.call(method, { file, overwrite });
        cli.print(written, () => `${done} ${contentsText(written)} to ${file}`);
      });
  }

  program
    .command('restore')
    .description('put a backup or an export back, in place of all that is stored')
    .argument('<file>')
    .option('-y, --yes', 'do not ask first')
    .action(async (file: string, { yes }: Consent) => {
      const restored = await restore(cli, fullPath(file), yes);
      const previous = restored.previous === null ? '' : `\nThe store that was here is kept as ${restored.previous}`;
      cli.print(restored, () => `Restored ${contentsText(restored)}.${previous}`);
    });

  program
    .command('doctor')
    .description('check the store, the backups, the models, the key and this machine, and rebuild what can be rebuilt')
    .option('--no-repair', 'only look')
    .option('--diagnostics', 'print a report that is safe to post: it has none of your text, paths or keys')
    .action(async ({ repair, diagnostics }: { repair: boolean; diagnostics?: boolean }) => {
      const { examine } = await import('./upkeep-rescue.ts');
      const { checks, report } = await examine(cli, repair);
      if (diagnostics) {
        cli.print({ diagnostics: report() }, report);
        return;
      }
      const failed = checks.filter(({ state }) => state === 'failed');
      cli.print({ ok: failed.length === 0, checks }, () =>
        table(checks.map(({ name, state, detail }) => [state, name, detail])),
      );
      if (failed.length > 0)
        throw new ReverieError('unavailable', `These checks failed: ${failed.map(({ name }) => name).join(', ')}.`);
    });
}
