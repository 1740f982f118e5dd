import { join } from 'node:path';
import type { Step } from './steps.ts';

/** Each of these tools knows when what it has kept is stale. ESLint does not where a type has changed, so it keeps nothing. */
const CACHE = join('node_modules', '.cache', 'checks');

export const PAGE_CODE = ['renderer', 'e2e'];

export const lint = (name: string, ...args: string[]): Step => ({
  name: `lint: ${name}`,
  command: ['eslint', 'eslint', '--max-warnings=0', ...args],
});

export const types = (project: string): Step => ({
  name: `types: ${project}`,
  command: [
    'typescript',
    'tsc',
    '--project',
    project,
    '--incremental',
    '--tsBuildInfoFile',
    join(CACHE, project, 'types'),
  ],
});

export const format = (...args: string[]): Step => ({
  name: 'format',
  command: ['prettier', 'prettier', '--check', '--cache', '--cache-strategy=content', ...args],
});

export const imports = (...paths: string[]): Step => ({
  name: 'imports',
  command: ['dependency-cruiser', 'depcruise', ...paths],
});
