import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { parseArgs } from 'node:util';
import { openHost } from '../../hosts/wiring/index.ts';
import { writeChatGptExport } from './chatgpt-export.ts';

const TARGET = { messagesPerSecond: 5000, peakMegabytes: 500 };

// The real host, so that each commit waits for the disk as it does in the app.
async function measure(home: string, megabytes: number): Promise<void> {
  const file = join(home, 'conversations.json');
  const written = await writeChatGptExport(file, megabytes * 1e6);
  const host = await openHost({ env: { REVERIE_HOME: home }, lifetime: 'short' });
  // A chat turn shares the engine's event loop, so this is how long each of its steps can be kept waiting.
  const delay = monitorEventLoopDelay();
  delay.enable();
  const [startedAt, cpuBefore] = [performance.now(), process.cpuUsage()];
  const { messages } = await host.client('user').call('imports.run', { paths: [file] });
  const [seconds, cpu] = [(performance.now() - startedAt) / 1000, process.cpuUsage(cpuBefore)];
  delay.disable();
  await host.close();
  if (messages !== written.messages) throw new Error(`${messages} of ${written.messages} messages were imported.`);

  const cpuSeconds = (cpu.user + cpu.system) / 1e6;
  const [rate, peak] = [messages / seconds, (process.resourceUsage().maxRSS * 1024) / 1e6];
  const verdict = (met: boolean): string => (met ? 'met' : 'MISSED');
  const waited = (percentile: number): string => `${(delay.percentile(percentile) / 1e6).toFixed(0)} ms`;
  console.log(`Import of a ${megabytes} MB ChatGPT export, ${messages} messages, in ${seconds.toFixed(1)} s`);
  console.log(
    `  ${rate.toFixed(0)} messages a second (target ${TARGET.messagesPerSecond}: ${verdict(rate >= TARGET.messagesPerSecond)})`,
  );
  console.log(`  ${(messages / cpuSeconds).toFixed(0)} messages a second of CPU time`);
  console.log(
    `  ${peak.toFixed(0)} MB at the peak (target ${TARGET.peakMegabytes}: ${verdict(peak < TARGET.peakMegabytes)})`,
  );
  console.log(
    `  other work waited ${waited(50)} at the median, ${waited(99)} at the 99th percentile, ${waited(100)} at most`,
  );
}

const { values } = parseArgs({ options: { megabytes: { type: 'string', default: '1000' } } });
const home = await mkdtemp(join(tmpdir(), 'reverie-bench-'));
try {
  await measure(home, Number(values.megabytes));
} finally {
  await rm(home, { recursive: true, force: true });
}
