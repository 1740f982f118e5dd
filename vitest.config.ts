import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

/** These replace a module, or use what a whole process shares, such as its proxy or its list of queries. */
const NEED_A_PROCESS = [
  'renderer/**/*.test.{ts,tsx}',
  'electron/{main,adapters}/**/*.test.ts',
  'electron/hosts/{transport,machine}/**/*.test.ts',
  'electron/engine/data/border.test.ts',
];

/** These run in the soak, and by `npm test -- slow`. */
const SLOW = ['electron/**/*.slow.test.ts'];

export default defineConfig({
  test: {
    setupFiles: ['electron/tooling/checks/scratch-home.ts', 'electron/tooling/checks/seed-each-test.ts'],
    maxWorkers: availableParallelism(),
    restoreMocks: true,
    unstubEnvs: true,
    // Generous, because a loaded machine is no reason for a test to fail.
    testTimeout: 120_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 30_000 } },
    projects: [
      { extends: true, test: { name: 'slow', include: SLOW } },
      { extends: true, test: { name: 'apart', include: NEED_A_PROCESS, exclude: SLOW } },
      // Loading the engine again for each file would take longer than most files do.
      {
        extends: true,
        test: {
          name: 'together',
          include: ['{electron,shared}/**/*.test.ts'],
          exclude: [...NEED_A_PROCESS, ...SLOW],
          isolate: false,
        },
      },
    ],
  },
});
