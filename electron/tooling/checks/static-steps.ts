import type { Step } from './steps.ts';

export const lint = (...args: string[]): Step => ({
  name: 'lint',
  command: ['oxlint', 'oxlint', '--deny-warnings', ...args],
});

/** The `typescript` package is the older compiler, which is kept for the tools that call its API. */
export const types = (project: string): Step => ({
  name: `types: ${project}`,
  command: ['typescript-native', 'tsc', '--project', project],
});

export const format = (...args: string[]): Step => ({
  name: 'format',
  command: ['prettier', 'prettier', '--check', '--cache', '--cache-strategy=content', ...args],
});

export const imports = (...paths: string[]): Step => ({
  name: 'imports',
  command: ['dependency-cruiser', 'depcruise', ...paths],
});
