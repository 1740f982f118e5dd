import { type Command, Option } from 'commander';
import { KnowledgeType } from '#shared/memory.ts';
import type { Cli } from '../cli.ts';

interface RememberOptions {
  type?: KnowledgeType;
  scope?: string;
  core?: boolean;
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
    .option('--private', 'keep it from every client')
    .action(async (text: string, { core, ...fields }: RememberOptions) => {
      const changed = await cli.call('memory.remember', { text, ...fields, level: core ? 'core' : 'knowledge' });
      cli.print(changed, () => `Remembered as ${changed.id}.`);
    });
}
