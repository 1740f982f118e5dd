import { type Command, Option } from 'commander';
import { KnowledgeType } from '#shared/memory.ts';
import { type Instant, isoDay } from '#shared/time.ts';
import type { Cli } from '../cli.ts';
import { day } from './change.ts';

interface RememberOptions {
  type?: KnowledgeType;
  scope?: string;
  core?: boolean;
  until?: Instant | 'none';
  private?: boolean;
}

export function addRemember(program: Command, cli: Cli): void {
  program
    .command('remember')
    .description('store your own words as long-term memory')
    .argument('<text>')
    .addOption(new Option('--type <type>', 'what kind of memory it is (default: fact)').choices(KnowledgeType.options))
    .option('--scope <project>', 'the project that it applies to (default: everywhere)')
    .option('--core', 'keep it in every prompt')
    .option('--until <day>', 'the last day on which it holds', day('end'))
    .option('--private', 'keep it from every client')
    .action(async (text: string, { core, until, ...fields }: RememberOptions) => {
      const validUntil = until === 'none' ? undefined : until;
      const changed = await cli.call('memory.remember', {
        text,
        ...fields,
        validUntil,
        level: core ? 'core' : 'knowledge',
      });
      const lapse =
        validUntil === undefined
          ? ''
          : ` It ${validUntil < Date.now() ? 'lapsed' : 'lapses'} after ${isoDay(validUntil)}.`;
      cli.print(changed, () => `Remembered as ${changed.id}.${lapse}`);
    });
}
