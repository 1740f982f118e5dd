// Search on stores of a made-up language, taking turns with a textbook hybrid. No model runs, so embedding the cue is
// left out. `--sizes 10000,100000` picks some: the largest store takes over 2 GB, and its textbook copy 4 GB more. The
// stores are kept, so delete them after a change of schema.
import { execFileSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { table } from '../../hosts/cli/terminal.ts';
import { AGREEMENT_TARGET } from './agreement.ts';
import { against } from './report.ts';
import { type Figures, measure } from './search/measure.ts';
import { largeStore } from './stores/index.ts';

const ms = (value: number): string => `${value.toFixed(1)} ms`;
const TARGET_SPEED_UP = 30;

const ROWS: Record<string, (figures: Figures) => string> = {
  'search, every signal on': ({ search }) => ms(search),
  '  95th percentile': ({ p95 }) => ms(p95),
  '  long-term, messages, project': ({ filtered }) =>
    `${Object.values(filtered)
      .map((time) => time.toFixed(1))
      .join(', ')} ms`,
  "  after another's write": ({ afterWrite }) => ms(afterWrite),
  '  by words alone': ({ byWords }) => ms(byWords),
  'textbook hybrid': ({ textbook }) => ms(textbook),
  '  search, in turns with it': ({ besideTextbook }) => ms(besideTextbook),
  '  times faster': ({ textbook, besideTextbook }) => (textbook / besideTextbook).toFixed(1),
  floor: ({ floor }) => ms(floor),
  '  search over the floor': ({ search, floor }) => (search / floor).toFixed(1),
  'agreement with exhaustive': ({ agreement }) => agreement.toFixed(3),
  'open, and first answer by words': ({ firstByWords }) => ms(firstByWords),
  'then the first by meaning': ({ firstByMeaning }) => ms(firstByMeaning),
  'peak memory': ({ megabytes }) => `${megabytes.toFixed(0)} MB`,
  'disk a block, beside its text': ({ bytesPerBlock }) => `${bytesPerBlock.toFixed(0)} B`,
};

function atMost(name: string, value: number, limit: number): string {
  return `${name}: ${value.toFixed(1)} ${against(`${limit} at most`, value <= limit)}`;
}

function verdicts(middle: Figures, large: Figures | undefined): string[] {
  const speedUp = middle.textbook / middle.besideTextbook;
  const { agreement } = middle;
  const lines = [
    `times faster than the textbook at 100,000: ${speedUp.toFixed(1)} ${against(String(TARGET_SPEED_UP), speedUp >= TARGET_SPEED_UP)}`,
    atMost('95th percentile over the median', middle.p95 / middle.search, 3),
    `agreement: ${agreement.toFixed(3)} ${against(String(AGREEMENT_TARGET), agreement >= AGREEMENT_TARGET)}`,
    atMost('slowest filter over none', Math.max(...Object.values(middle.filtered)) / middle.search, 2),
    atMost("after another's write over none", middle.afterWrite / middle.search, 2),
    atMost('bytes a block', middle.bytesPerBlock, 2048),
  ];
  if (!large) return lines;
  return [
    ...lines,
    atMost('time at 1,000,000 over 100,000', large.search / middle.search, 12),
    atMost('megabytes at 1,000,000', large.megabytes, 500),
    atMost('milliseconds to the first answer at 1,000,000', large.firstByWords, 1000),
  ];
}

async function report(sizes: readonly number[]): Promise<void> {
  const results = new Map<number, Figures>();
  for (const blocks of sizes) {
    await largeStore(blocks);
    const output = execFileSync(process.execPath, [import.meta.filename, '--only', String(blocks)], {
      encoding: 'utf8',
    });
    results.set(blocks, JSON.parse(output) as Figures);
  }
  const rows = Object.entries(ROWS).map(([name, show]) => [name, ...Array.from(results.values(), show)]);
  console.log(
    table([['Search, by blocks in the store', ...sizes.map((blocks) => blocks.toLocaleString('en'))], ...rows]),
  );
  const middle = results.get(100_000);
  if (middle) for (const line of verdicts(middle, results.get(1_000_000))) console.log(`  ${line}`);
}

const { values } = parseArgs({
  options: { sizes: { type: 'string', default: '10000,100000,1000000' }, only: { type: 'string' } },
});
if (values.only) console.log(JSON.stringify(await measure(await largeStore(Number(values.only)), Number(values.only))));
else await report(values.sizes.split(',').map(Number));
