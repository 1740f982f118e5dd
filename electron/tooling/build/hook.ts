import { build } from 'rolldown';
import { ROOT } from '../launcher/places.js';

/**
 * The hook runs before each of Claude Code's prompts, so it is bundled apart, with only the code that it calls, and as
 * CommonJS, which starts faster. What needs the whole engine it takes from the main bundle's `hook-writer.js`.
 */
export async function bundleHook(folder: string, external: RegExp): Promise<void> {
  await build({
    cwd: ROOT,
    input: 'electron/hosts/hooks/reverie-hook.ts',
    platform: 'node',
    external,
    plugins: [
      {
        name: 'hook-writer',
        resolveId: (id) => (id === './hook-writer.ts' ? { id: './hook-writer.js', external: true } : null),
      },
    ],
    treeshake: { moduleSideEffects: false, propertyReadSideEffects: false, manualPureFunctions: ['z'] },
    output: { dir: folder, format: 'cjs', entryFileNames: '[name].cjs', chunkFileNames: '[name]-[hash].cjs' },
  });
}
