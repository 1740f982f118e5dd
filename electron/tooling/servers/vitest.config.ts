import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['electron/tooling/servers/trial.ts'],
    setupFiles: ['electron/tooling/checks/scratch-home.ts'],
    reporters: ['verbose'],
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});
