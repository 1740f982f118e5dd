import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';
import { ROOT } from '../launcher/places.js';
import { bundleHook } from './hook.ts';

/** Whatever is started by its path. Each keeps its base name, beside every chunk, as it sits beside its spawner. */
const ENTRIES = {
  cli: 'electron/hosts/cli/main.ts',
  main: 'electron/main/main.ts',
  'engine-worker': 'electron/hosts/worker/engine-worker.ts',
  'model-process': 'electron/adapters/llama/model-process.ts',
  'hook-writer': 'electron/hosts/hooks/hook-writer.ts',
};

/** These find binaries or scripts beside their own files, so they stay in node_modules. */
const EXTERNAL = /^(electron|better-sqlite3|sqlite-vec|node-llama-cpp|open)(\/|$)/;

/** Bundles all that runs under Node or in Electron. One file loads several times faster than its hundreds of modules. */
export async function bundleNode(folder: string): Promise<void> {
  rmSync(folder, { recursive: true, force: true });
  await build({
    cwd: ROOT,
    input: ENTRIES,
    platform: 'node',
    // The entries wait at their top level, so a chunk that imported from one of them would wait for ever.
    preserveEntrySignatures: 'strict',
    external: EXTERNAL,
    // The other build of jsonc-parser hides its imports from a bundler.
    resolve: { mainFields: ['module', 'main'] },
    onLog(level, log, handle) {
      handle(log.code === 'UNRESOLVED_IMPORT' ? 'error' : level, log);
    },
    output: { dir: folder, format: 'esm', chunkFileNames: '[name]-[hash].js' },
  });
  // A sandboxed preload must be one file of CommonJS.
  await build({
    cwd: ROOT,
    input: 'electron/preload/preload.ts',
    external: EXTERNAL,
    output: { file: join(folder, 'preload.cjs'), format: 'cjs' },
  });
  await bundleHook(folder, EXTERNAL);
}
