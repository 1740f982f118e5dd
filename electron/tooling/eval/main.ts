import { Argument, Command } from 'commander';
import { toFailure } from '#shared/errors.ts';
import { printable, table } from '../../hosts/cli/terminal.ts';
import { pickBrain } from './brains.ts';
import { dreamsSuite } from './dreams/suite.ts';
import { memorySuite } from './memory/suite.ts';
import type { Suite, SuiteResult } from './suite.ts';
import { threadsSuite } from './threads/suite.ts';

const SUITES: Record<string, Suite> = { memory: memorySuite, threads: threadsSuite, dreams: dreamsSuite };

function describe(name: string, { passed, figures, details }: SuiteResult): string {
  return [...details, '', `${name}: ${passed ? 'meets' : 'MISSES'} its targets`, table(Object.entries(figures))].join(
    '\n',
  );
}

async function evaluate(chosen: string, options: { brain: string; json?: boolean }): Promise<void> {
  const model = pickBrain(options.brain, process.env);
  for (const [name, suite] of Object.entries(SUITES).filter(([name]) => chosen === name || chosen === 'all')) {
    const result = await suite(model);
    process.stdout.write(
      `${options.json ? JSON.stringify({ suite: name, ...result }) : printable(describe(name, result))}\n`,
    );
    if (!result.passed) process.exitCode = 1;
  }
}

await new Command('npm run eval --')
  .description("Runs Reverie's real prompts on model-written conversations, and scores what comes out.")
  .addArgument(new Argument('[suite]').choices([...Object.keys(SUITES), 'all']).default('memory'))
  .option('--brain <brain>', "claude, relay:DIR, or a local server's URL or URL#MODEL", 'claude')
  .option('--json', 'print one line of JSON for each suite')
  .action(evaluate)
  .parseAsync()
  .catch((error: unknown) => {
    process.stderr.write(`${toFailure(error).message}\n`);
    process.exitCode = 1;
  });
