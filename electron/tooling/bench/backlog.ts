// The background job's rate beside the bare model's, and how long a query waits meanwhile. With llama.cpp's
// `llama-embedding` on the PATH, its rate on the same file and texts too.
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { lightEmbedder, lightModelFile } from '../../testing/models.ts';
import { openRig } from '../../testing/rig.ts';
import { sqlOn } from '../../testing/sql.ts';
import { findOnPath } from '../launcher/places.js';
import { against, median, percentile } from './report.ts';
import { fillStore } from './stores/index.ts';

const BLOCKS = 120;
const ROUNDS = 3;
const TARGET_SHARE = 0.9;
const QUERY_EVERY_MS = 100;
/** Tokens in a batch of `llama-embedding`: the best size that was found, and its default. */
const PEER_BATCHES = [128, 2048];
/** A text must fit the smaller batch. */
const PEER_MAX_CHARS = 220;
const PEER_ROUNDS = 5;
const BY_PROCESSOR = process.env.REVERIE_BENCH_CLOCK === 'cpu';

const embedder = await lightEmbedder();

async function wallMs(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

const query = (): Promise<number> => wallMs(() => embedder.embedQuery('Where did I leave the spare key?'));

/** Gives `work` the texts of a fresh store, and the means to embed them as the engine does. */
async function withBacklog<Result>(
  work: (texts: string[], embed: () => Promise<unknown>) => Promise<Result>,
): Promise<Result> {
  const rig = openRig({ embedder, lifetime: 'short' });
  fillStore(rig.ctx, BLOCKS, { vectors: false });
  sqlOn(rig.ctx).db.pragma('synchronous = FULL');
  try {
    return await work(sqlOn(rig.ctx).column('SELECT text FROM memory_block'), () =>
      rig.call('recall.embedBacklog', {}),
    );
  } finally {
    await rig.close();
    rmSync(rig.home, { recursive: true });
  }
}

/** Processor time of this process, the model process and the programs that have ended. Linux only. */
function processorMs(): number {
  const ticks = ['self', String(embedder.pid())].flatMap((pid) =>
    readFileSync(`/proc/${pid}/stat`, 'utf8')
      .replace(/^.*\) /s, '')
      .split(' ')
      .slice(11, 15),
  );
  return ticks.reduce((sum, count) => sum + Number(count) * 10, 0);
}

async function costMs(work: () => unknown): Promise<number> {
  const now = BY_PROCESSOR ? processorMs : () => performance.now();
  const startedAt = now();
  await work();
  return now() - startedAt;
}

/** llama.cpp's own program, on the same file and texts. What it takes to start is left out. */
async function compareWith(program: string, texts: string[]): Promise<string[]> {
  const file = await lightModelFile();
  const threads = String(BY_PROCESSOR ? 1 : availableParallelism());
  const run = (lines: string[], batch: number): Promise<number> => {
    const args = ['-m', file, '-t', threads, '-b', String(batch), '-ub', String(batch), '-p', lines.join('\n')];
    return costMs(() => execFileSync(program, args, { stdio: 'ignore' }));
  };
  const ours: number[] = [];
  const peers = PEER_BATCHES.map((batch) => ({ batch, times: new Array<number>() }));
  for (let round = 0; round < PEER_ROUNDS; round++) {
    ours.push(await costMs(() => embedder.embedDocuments(texts)));
    for (const { batch, times } of peers) times.push((await run(texts, batch)) - (await run(['.'], batch)));
  }
  const rate = (ms: number): string => ((texts.length * 1000) / ms).toFixed(0);
  const rates = (times: number[]): string =>
    `${rate(median(times))} (${rate(Math.max(...times))} to ${rate(Math.min(...times))})`;
  const share = Math.min(...peers.map(({ times }) => median(times))) / median(ours);
  return [
    `${rates(ours)} texts a second${BY_PROCESSOR ? ' of processor time' : ''}, over ${texts.length} texts`,
    ...peers.map(({ batch, times }) => `llama-embedding, ${batch} tokens a batch: ${rates(times)}`),
    `${(share * 100).toFixed(0)}% of its best rate ${against('100%', share >= 1)}`,
  ];
}

await embedder.load();
const shares = [];
// The two take turns, so that a busy spell slows both.
for (let round = 0; round < ROUNDS; round++)
  shares.push(
    await withBacklog(
      async (texts, embed) => (await wallMs(() => embedder.embedDocuments(texts))) / (await wallMs(embed)),
    ),
  );

const idle = median([await query(), await query(), await query()]);
const { waits, chunk } = await withBacklog(async (texts, embed) => {
  const longest = texts.reduce((a, b) => (a.length >= b.length ? a : b));
  const chunk = await wallMs(() => embedder.embedDocuments([longest]));
  const waits = [];
  const done = embed().then(() => true);
  while (!(await Promise.race([done, sleep(QUERY_EVERY_MS, false)]))) waits.push((await query()) - idle);
  return { waits, chunk };
});
const peer = findOnPath('llama-embedding');
const comparison = await withBacklog(async (texts) => {
  if (peer === undefined) return ['llama-embedding is not on the PATH, so there is no comparison with it'];
  return compareWith(
    peer,
    texts.map((text) => text.replace(/\s+/g, ' ')).filter(({ length }) => length <= PEER_MAX_CHARS),
  );
});
await embedder.close();

const [share, wait] = [median(shares), percentile(waits, 0.95)];
console.log(`Embedding a backlog with ${embedder.name}`);
console.log(`  ${(share * 100).toFixed(0)}% of the bare model's rate ${against('90%', share >= TARGET_SHARE)}`);
console.log(
  `  a query takes ${idle.toFixed(0)} ms alone, and waits ${median(waits).toFixed(0)} ms more at the median and ${wait.toFixed(0)} ms`,
  `at the 95th percentile; the longest chunk takes ${chunk.toFixed(0)} ms ${against('one chunk', wait <= chunk)}`,
);
for (const line of comparison) console.log(`  ${line}`);
