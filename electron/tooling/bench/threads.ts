// How soon a new message reaches a scripted model while forks stream and more are queued. There is no embedder.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openRig, type Rig } from '../../testing/rig.ts';
import { lastTurnOf, scriptedModel, toolCall } from '../../testing/scripted-model.ts';
import { sqlOn } from '../../testing/sql.ts';

const TARGET_MS = 100;
const SHAPE = { conversations: 44, forksEach: 5, running: 20, queued: 200 };
const DELTA_EVERY_MS = 20;
const SAMPLES = 50;

let reached: (at: number) => void = () => undefined;

const scripted = scriptedModel((request) => {
  const newest = lastTurnOf(request);
  if (newest.endsWith('Timed')) reached(performance.now());
  if (!newest.endsWith('Fan out')) return 'Fine.';
  return Array.from({ length: SHAPE.forksEach }, () =>
    toolCall('fork', { title: 'Part', task: 'Write at length.', wait: true }),
  );
});

async function streamUntilStopped(
  signal: AbortSignal | undefined,
  onText: ((delta: string) => void) | undefined,
): Promise<never> {
  for (;;) {
    await sleep(DELTA_EVERY_MS, undefined, { signal });
    onText?.('and on ');
  }
}

async function timeOneMessage(rig: Rig): Promise<number> {
  const { promise, resolve } = Promise.withResolvers<number>();
  reached = resolve;
  const sentAt = performance.now();
  await rig.call('chat.send', { text: 'Timed', threadId: 'new' });
  return (await promise) - sentAt;
}

async function measure(rig: Rig): Promise<void> {
  // As the app does: each commit waits for the disk.
  sqlOn(rig.ctx).db.pragma('synchronous = FULL');
  for (let count = 0; count < SHAPE.conversations; count++)
    await rig.call('chat.send', { text: 'Fan out', threadId: 'new' });
  const times: number[] = [];
  while (times.length < SAMPLES) {
    await sleep(100);
    const { threads } = await rig.call('threads.overview', {});
    const forks = threads.filter(({ kind }) => kind === 'fork');
    const running = forks.filter(({ state }) => state === 'running').length;
    if (running === SHAPE.running && forks.length - running === SHAPE.queued) times.push(await timeOneMessage(rig));
  }
  times.sort((a, b) => a - b);
  const [median = 0, slowest = 0] = [times[SAMPLES / 2], times.at(-1)];
  console.log(
    `A new message, with ${SHAPE.running} threads streaming and ${SHAPE.queued} queued, reaches the model in`,
  );
  console.log(
    `  ${median.toFixed(1)} ms at the median, ${slowest.toFixed(1)} ms at most (target ${TARGET_MS}: ${slowest <= TARGET_MS ? 'met' : 'MISSED'})`,
  );
}

const home = await mkdtemp(join(tmpdir(), 'reverie-bench-'));
const rig = openRig({
  home,
  settings: { capture: 'manual' },
  model: {
    describe: (role) => scripted.describe(role),
    generate: (request, options) =>
      request.purpose === 'fork'
        ? streamUntilStopped(options?.signal, options?.onText)
        : scripted.generate(request, options),
  },
});
try {
  await measure(rig);
} finally {
  await rig.close();
  await rm(home, { recursive: true, force: true });
}
