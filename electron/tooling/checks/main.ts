// `npm test` runs every check but the slow ones. `npm test -- lint slow` runs those whose names start so.
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { runnableElectron } from '../../hosts/desktop/binary.ts';
import { putThisNodeFirst, ROOT } from '../launcher/places.js';
import { ensureChromium } from './chromium.ts';
import { SLOW } from './slow-steps.ts';
import { format, imports, lint, types } from './static-steps.ts';
import { runSideBySide, runStep, type Step } from './steps.ts';

const reports = mkdtempSync(join(tmpdir(), 'reverie-checks-'));
const unitReport = join(reports, 'unit.json');
const e2eReport = join(reports, 'e2e.json');

/** The slowest first, so that the lanes end together. */
const STATIC: Step[] = [
  format('.'),
  lint('.'),
  types('electron'),
  types('renderer'),
  imports('bin', 'electron', 'shared', 'renderer', 'e2e'),
  { name: 'unused', command: ['knip', 'knip'] },
  types('electron/preload'),
];

const UNIT: Step = {
  name: 'unit',
  command: [
    'vitest',
    'vitest',
    'run',
    '--project=!slow',
    '--reporter=default',
    '--reporter=json',
    `--outputFile.json=${unitReport}`,
  ],
};

const E2E: Step = {
  name: 'e2e',
  command: ['@playwright/test', 'playwright', 'test', '--reporter=list,json'],
  env: { PLAYWRIGHT_JSON_OUTPUT_FILE: e2eReport, REVERIE_TEST_CLI: join(ROOT, 'dist/node/cli.js') },
};

const UnitCounts = z
  .object({ numPassedTests: z.int(), numFailedTests: z.int(), numPendingTests: z.int() })
  .transform((all) => ({ passed: all.numPassedTests, failed: all.numFailedTests, skipped: all.numPendingTests }));
const E2eCounts = z
  .object({ stats: z.object({ expected: z.int(), unexpected: z.int(), skipped: z.int() }) })
  .transform(({ stats }) => ({ passed: stats.expected, failed: stats.unexpected, skipped: stats.skipped }));
type Counts = z.output<typeof UnitCounts>;

function countsIn(report: string, schema: z.ZodType<Counts>): Counts[] {
  return existsSync(report) ? [schema.parse(JSON.parse(readFileSync(report, 'utf8')))] : [];
}

async function runE2e(): Promise<boolean> {
  if (runnableElectron(process.env) !== null || ensureChromium()) return runStep(E2E, 'live');
  console.log('The end-to-end tests need Chromium or Chrome. Install one, or name it in REVERIE_CHROMIUM.');
  return false;
}

const asked = process.argv.slice(2);
const isAsked = ({ name }: Step): boolean => asked.length === 0 || asked.some((start) => name.startsWith(start));
const names = [...STATIC, UNIT, E2E, ...SLOW].map(({ name }) => name);
if (asked.some((start) => !names.some((name) => name.startsWith(start)))) {
  console.error(`The checks are: ${names.join(', ')}.`);
  process.exit(2);
}

putThisNodeFirst();
process.once('SIGTERM', () => process.exit(1));
process.once('exit', () => rmSync(reports, { recursive: true, force: true }));

const failed = await runSideBySide(STATIC.filter(isAsked), availableParallelism());
if (isAsked(UNIT) && !(await runStep(UNIT, 'live'))) failed.push(UNIT.name);
if (isAsked(E2E) && !(await runE2e())) failed.push(E2E.name);
if (asked.length > 0) failed.push(...(await runSideBySide(SLOW.filter(isAsked), availableParallelism())));

const counts = [...countsIn(unitReport, UnitCounts), ...countsIn(e2eReport, E2eCounts)];
const total = (kind: keyof Counts): number => counts.reduce((sum, each) => sum + each[kind], 0);
if (counts.length > 0) console.log(`${total('passed')} passed, ${total('failed')} failed, ${total('skipped')} skipped`);
console.log(failed.length === 0 ? '\nEvery check passed.' : `\nThese checks failed: ${failed.join(', ')}.`);
process.exitCode = failed.length === 0 ? 0 : 1;
