import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, type Plugin } from 'rolldown';
import { z } from 'zod';
import { ROOT } from '../launcher/places.js';

/** Whatever is started by its path. Each keeps its base name, beside every chunk, as it sits beside its spawner. */
const ENTRIES = {
  cli: 'electron/hosts/cli/main.ts',
  main: 'electron/main/main.ts',
  'engine-worker': 'electron/hosts/worker/engine-worker.ts',
  'maintenance-worker': 'electron/hosts/worker/maintenance-worker.ts',
  'reading-worker': 'electron/hosts/worker/reading-worker.ts',
  'attachment-worker': 'electron/hosts/worker/attachment-worker.ts',
  'mcp-worker': 'electron/adapters/mcp-client/mcp-worker.ts',
  'sandbox-worker': 'electron/adapters/sandbox/sandbox-worker.ts',
  'model-process': 'electron/adapters/llama/model-process.ts',
  'hook-writer': 'electron/hosts/hooks/hook-writer.ts',
};

/** These find binaries or scripts beside their own files, so they stay in node_modules. */
const EXTERNAL =
  /^(electron|better-sqlite3|sqlite-vec|node-llama-cpp|open|quickjs-emscripten|@imagemagick\/magick-wasm)(\/|$)/;

/** The other build of jsonc-parser hides its imports from a bundler. */
export const MODULES_FIRST = { mainFields: ['module', 'main'] };

/** A `.precomputed.ts` file is run now, and only the values that it exports are bundled. They must be JSON. */
const PRECOMPUTE: Plugin = {
  name: 'precompute',
  load: {
    filter: { id: /\.precomputed\.ts$/ },
    async handler(path) {
      const values = z.record(z.string(), z.json()).parse({ ...(await import(pathToFileURL(path).href)) });
      return Object.entries(values)
        .map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};`)
        .join('\n');
    },
  },
};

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
    plugins: [PRECOMPUTE],
    resolve: MODULES_FIRST,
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
  await bundleHook(folder);
}

/**
 * The hook runs before each of Claude Code's prompts, so it is bundled apart, with only the code that it calls, and as
 * CommonJS, which starts faster. What needs the whole engine it takes from the main bundle's `hook-writer.js`.
 */
async function bundleHook(folder: string): Promise<void> {
  await build({
    cwd: ROOT,
    input: 'electron/hosts/hooks/reverie-hook.ts',
    platform: 'node',
    external: EXTERNAL,
    plugins: [
      PRECOMPUTE,
      {
        name: 'hook-writer',
        resolveId: (id) => (id === './hook-writer.ts' ? { id: './hook-writer.js', external: true } : null),
      },
    ],
    treeshake: { moduleSideEffects: false, propertyReadSideEffects: false, manualPureFunctions: ['z', 'Intl'] },
    output: {
      dir: folder,
      format: 'cjs',
      entryFileNames: '[name].cjs',
      chunkFileNames: '[name]-[hash].cjs',
      minify: true,
    },
  });
}
