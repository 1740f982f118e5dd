import { Command, CommanderError } from 'commander';
import { toFailure } from '#shared/errors.ts';
import manifest from '../../../package.json' with { type: 'json' };
import { systemCode } from '../../adapters/system/index.ts';
import { joinNetworkAtFirstFetch } from '../../adapters/system/network.ts';
import { createCli } from './cli.ts';
import { addCommands } from './commands/index.ts';

const EXIT = { success: 0, failure: 1, wrongCall: 2 } as const;

const TO_BEGIN = `
To begin:
  reverie                        open the app
  reverie serve --sample         look around a model-written history
  reverie import FILE            bring a chat export or a folder of notes
  reverie ask "QUESTION"         get an answer, with its sources
  reverie memory recall "WORDS"  search the memory`;

// The installed app's command runs under this. An editor or a browser that inherited it might start as Node too.
delete process.env.ELECTRON_RUN_AS_NODE;
joinNetworkAtFirstFetch(process.env);

const program = new Command('reverie')
  .description('A local-first assistant with a memory that you can see, trace and correct.')
  .version(manifest.version)
  .option('--json', 'print the result as JSON')
  .configureHelp({ showGlobalOptions: true })
  .addHelpText('after', TO_BEGIN)
  .configureOutput({
    outputError: (text, write) => write(`${text.trim().replaceAll('\n', ' ')}\nAdd --help to see how it is called.\n`),
  })
  .exitOverride();
const cli = createCli(process.env, () => program.opts<{ json?: boolean }>().json === true);
addCommands(program, cli);

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on('error', (error) => process.exit(systemCode(error) === 'EPIPE' ? EXIT.success : EXIT.failure));

try {
  await program.parseAsync(process.argv, { from: 'node' });
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.success : EXIT.wrongCall;
  } else {
    const { code, message } = toFailure(error);
    cli.warn(message);
    process.exitCode = code === 'invalid-input' ? EXIT.wrongCall : EXIT.failure;
  }
} finally {
  await cli.close();
}
