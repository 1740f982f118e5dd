import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'e2e',
  testMatch: '**/*.spec.ts',
  forbidOnly: process.env.CI !== undefined,
  reporter: 'list',
  workers: 2,
  // Generous, because a loaded machine is no reason for a test to fail.
  timeout: 180_000,
  expect: { timeout: 30_000 },
});
