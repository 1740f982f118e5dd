import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir, totalmem } from 'node:os';
import { join } from 'node:path';
import type { Hardware } from '#shared/api/models.ts';
import { inspectGguf, writeRandomQwen3 } from '../hub/index.ts';
import { describeEmbeddingFile } from './embedder.ts';
import type { ModelSupervisor } from './supervisor.ts';

/** Layers of Qwen3 0.6B, 17 MB each. */
const PROBE = { width: 1024, feedForward: 3072, heads: 16, keyValueHeads: 8, headWidth: 128, endToken: 257 };
/** A GPU needs more work for the cost of a call not to hide its speed. */
const PROBE_LAYERS = { cpu: 2, gpu: 8 };

export async function detectHardware(supervisor: ModelSupervisor): Promise<Hardware> {
  const found = await supervisor.call('detect', null);
  const weightsPerSecond = await measureSpeed(supervisor, PROBE_LAYERS[found.gpu ? 'gpu' : 'cpu']);
  // In a container the limit, where there is one, is what counts.
  const ramBytes = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return { ...found, ramBytes, weightsPerSecond };
}

async function measureSpeed(supervisor: ModelSupervisor, layers: number): Promise<number> {
  const folder = await mkdtemp(join(tmpdir(), 'reverie-probe-'));
  try {
    const path = join(folder, 'probe.gguf');
    const weights = await writeRandomQwen3(path, { ...PROBE, layers });
    const { tokensPerSecond } = await supervisor.call('time', describeEmbeddingFile(await inspectGguf(path)));
    return weights * tokensPerSecond;
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
