import { Argument, Command, Option } from 'commander';
import { toFailure } from '#shared/errors.ts';
import { printable, table } from '../../hosts/cli/terminal.ts';
import { pickBrain } from './brains.ts';
import { dreamsSuite } from './dreams/suite.ts';
import { Half } from './life/schema.ts';
import { lifeSuite } from './life/suite.ts';
import { loopsSuite } from './loops/suite.ts';
import { memorySuite } from './memory/suite.ts';
import { pagesSuite } from './pages/suite.ts';
import type { Suite, SuiteResult } from './suite.ts';
import { threadsSuite } from './threads/suite.ts';

const SUITES: Record<string, Suite> = {
  memory: memorySuite,
  threads: threadsSuite,
  dreams: dreamsSuite,
  life: lifeSuite,
  loops: loopsSuite,
  pages: pagesSuite,
};

function describe(name: string, { passed, unmeasured, figures, details }: SuiteResult): string {
  const verdict = `${name}: ${passed ? 'meets' : 'MISSES'} its targets${unmeasured ? `; NOT MEASURED: ${unmeasured}` : ''}`;
  return [...details, '', verdict, table(Object.entries(figures))].join('\n');
}

async function evaluate(chosen: string, options: { brain: string; half: Half; json?: boolean }): Promise<void> {
  const model = pickBrain(options.brain, process.env);
  for (const [name, suite] of Object.entries(SUITES).filter(([name]) => chosen === name || chosen === 'all')) {
    const result = await suite(model, options);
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
  .addOption(new Option('--half <half>', 'which questions the life suite asks').choices(Half.options).default('tuning'))
  .option('--json', 'print one line of JSON for each suite')
  .action(evaluate)
  .parseAsync()
  .catch((error: unknown) => {
    process.stderr.write(`${toFailure(error).message}\n`);
    process.exitCode = 1;
  });
