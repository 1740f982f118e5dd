import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { lightEmbedder } from '../../testing/models.ts';
import { openRig } from '../../testing/rig.ts';
import { sqlOn } from '../../testing/sql.ts';
import { against, median, percentile } from './report.ts';
import { fillStore } from './stores/index.ts';

const BLOCKS = 120;
const ROUNDS = 3;
const TARGET_SHARE = 0.9;
const QUERY_EVERY_MS = 100;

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
await embedder.close();

const [share, wait] = [median(shares), percentile(waits, 0.95)];
console.log(`Embedding a backlog with ${embedder.name}`);
console.log(`  ${(share * 100).toFixed(0)}% of the bare model's rate ${against('90%', share >= TARGET_SHARE)}`);
console.log(
  `  a query takes ${idle.toFixed(0)} ms alone, and waits ${median(waits).toFixed(0)} ms more at the median and ${wait.toFixed(0)} ms`,
  `at the 95th percentile; the longest chunk takes ${chunk.toFixed(0)} ms ${against('one chunk', wait <= chunk)}`,
);
