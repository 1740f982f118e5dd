// `npm run check` checks what differs from HEAD, and `npm run check -- main` what differs from that commit.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { putThisNodeFirst, ROOT } from '../launcher/places.js';
import { CODE, projectsOf, testsBeside } from './affected.ts';
import { format, imports, lint, types } from './static-steps.ts';
import { runSideBySide, type Step } from './steps.ts';

function gitFiles(command: string, ...args: string[]): string[] {
  try {
    const listed = execFileSync('git', [command, '-z', ...args], {
      cwd: ROOT,
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    return listed.split('\0').filter(Boolean);
  } catch {
    console.error('git cannot say what has changed. Name a commit of this checkout, or run "npm test".');
    process.exit(2);
  }
}

const [base = 'HEAD'] = process.argv.slice(2);
const exists = (file: string): boolean => existsSync(join(ROOT, file));
const untracked = gitFiles('ls-files', '--others', '--exclude-standard');
const changed = [...gitFiles('diff', '--name-only', '--no-renames', '--end-of-options', base, '--'), ...untracked];
const present = changed.filter(exists);
const code = present.filter((file) => CODE.test(file));
const modules = code.filter((file) => file.includes('/'));
const tests = testsBeside(changed, [...gitFiles('ls-files'), ...untracked].filter(exists));

const unit: Step = { name: `unit: ${tests.length} files`, command: ['vitest', 'vitest', 'run', ...tests] };
/** Given no file, each of these tools would take them all. */
const ifAny = (files: string[], step: Step): Step[] => (files.length > 0 ? [step] : []);
const steps = [
  ...ifAny(code, lint('--no-error-on-unmatched-pattern', ...code)),
  ...ifAny(tests, unit),
  ...projectsOf(changed).map(types),
  ...ifAny(modules, imports(...modules)),
  ...ifAny(present, format('--ignore-unknown', ...present)),
];

putThisNodeFirst();
process.once('SIGTERM', () => process.exit(1));
const failed = await runSideBySide(steps, availableParallelism());
if (failed.length > 0) console.log(`\nThese checks failed: ${failed.join(', ')}.`);
else
  console.log(
    changed.length === 0 ? `Nothing differs from ${base}.` : '\nWhat changed passes. "npm test" checks the rest.',
  );
process.exitCode = failed.length === 0 ? 0 : 1;
