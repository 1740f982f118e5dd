import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { writeRandomQwen3 } from '../adapters/hub/index.ts';

const TINY = { layers: 2, width: 64, feedForward: 64, heads: 2, keyValueHeads: 1, headWidth: 32, endToken: 257 };

/** An empty folder that goes when the test ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'reverie-models-'));
  onTestFinished(() => {
    rmSync(folder, { recursive: true, force: true });
  });
  return folder;
}

/** The path of a small Qwen3 embedder with random weights, which loads and runs like the real one. */
export async function tinyQwen3(shape: Partial<typeof TINY> = {}, seed = 1): Promise<string> {
  const path = join(scratchFolder(), 'tiny.gguf');
  await writeRandomQwen3(path, { ...TINY, ...shape }, seed);
  return path;
}
