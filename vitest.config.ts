import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{electron,renderer,shared}/**/*.test.{ts,tsx}'],
    setupFiles: ['electron/tooling/checks/scratch-home.ts'],
    maxWorkers: availableParallelism(),
    // Loading the engine again for each file takes longer than most files do.
    isolate: false,
    unstubEnvs: true,
    unstubGlobals: true,
    // Generous, because a loaded machine is no reason for a test to fail.
    testTimeout: 120_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
