import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { expect, onTestFinished, test, vi } from 'vitest';
import { tinyQwen3 } from '../../testing/gguf.ts';
import { inspectGguf } from '../hub/index.ts';
import { ModelSupervisor, openEmbedder } from './index.ts';

const PATIENTLY = { timeout: 20_000, interval: 10 };

async function setUp(options: ConstructorParameters<typeof ModelSupervisor>[0] = {}) {
  const supervisor = new ModelSupervisor({ backends: ['cpu'], ...options });
  onTestFinished(() => supervisor.close());
  const crash = async () => {
    const pid = await vi.waitUntil(() => supervisor.pid, PATIENTLY);
    process.kill(pid, 'SIGKILL');
    await vi.waitUntil(() => supervisor.pid !== pid, PATIENTLY);
  };
  return { supervisor, crash, embedder: openEmbedder(supervisor, 'tiny', await inspectGguf(await tinyQwen3())) };
}

function isRunning(pid: number) {
  try {
    process.kill(pid, 0);
    // An orphan stays in the process table until something reaps it, which in a container may be never.
    return !existsSync('/proc/self') || !readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z ');
  } catch {
    return false;
  }
}

/** Embeds a query, then runs `after` with the model process's id in `pid`. */
async function parentScript(after: string) {
  return `import(${JSON.stringify(new URL('./index.ts', import.meta.url))}).then(async (llama) => {
    const supervisor = new llama.ModelSupervisor({ backends: ['cpu'] });
    const embedder = llama.openEmbedder(supervisor, 'tiny', ${JSON.stringify(await inspectGguf(await tinyQwen3()))});
    await embedder.embedQuery('tea');
    const { pid } = supervisor;
    ${after}
  });`;
}

test('a call survives a crash of the model process', async () => {
  const { embedder, crash } = await setUp();
  const vector = embedder.embedQuery('tea');
  await crash();
  expect(await vector).toHaveLength(64);
});

test('a process that keeps crashing is paused for a minute', async () => {
  let now = 0;
  const { embedder, supervisor, crash } = await setUp({ now: () => now });
  const failed = expect(embedder.embedQuery('tea')).rejects.toThrow(/stopped unexpectedly \(SIGKILL\)\. Try again/);
  for (let i = 0; i < 3; i++) await crash();
  await failed;
  await expect(embedder.embedQuery('tea')).rejects.toThrow(/keeps crashing/);
  expect(supervisor.pid).toBeUndefined();
  now += 60_000;
  expect(await embedder.embedQuery('tea')).toHaveLength(64);
});

test('an idle process ends, and the next call starts another', async () => {
  const { embedder, supervisor } = await setUp({ idleMs: 50 });
  const first = await embedder.embedQuery('tea');
  const pid = supervisor.pid ?? NaN;
  await vi.waitUntil(() => !isRunning(pid), PATIENTLY);
  expect(await embedder.embedQuery('tea')).toEqual(first);
});

test('closing fails what is under way, and starts nothing more', async () => {
  const { embedder, supervisor } = await setUp();
  const failed = expect(embedder.embedQuery('tea')).rejects.toMatchObject({ code: 'cancelled' });
  await supervisor.close();
  await failed;
  await expect(embedder.embedQuery('tea')).rejects.toMatchObject({ code: 'cancelled' });
});

test('it ends with a parent that is killed in the middle of a backlog', async () => {
  const script = await parentScript(`embedder.embedDocuments(Array(1e5).fill('tea')); console.log(String(pid));`);
  const parent = spawn(process.execPath, ['--eval', script]);
  const pid = Number(String(await once(parent.stdout, 'data')));
  expect(isRunning(pid)).toBe(true);
  parent.kill('SIGKILL');
  await vi.waitUntil(() => !isRunning(pid), PATIENTLY);
});

test('it serves a worker thread, which it does not keep alive, and ends with it', async () => {
  const script = await parentScript(`require('node:worker_threads').parentPort.postMessage(pid);`);
  const worker = new Worker(script, { eval: true, execArgv: [] });
  const [pid, exitCode] = (await Promise.all([once(worker, 'message'), once(worker, 'exit')])).map(Number);
  expect(exitCode).toBe(0);
  await vi.waitUntil(() => !isRunning(pid ?? NaN), PATIENTLY);
});
