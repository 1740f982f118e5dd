import type { Step } from './steps.ts';

/** Too slow for `npm test`, so the soak runs them. ESLint has the rules that the quick linter lacks. */
export const SLOW: Step[] = [
  { name: 'slow: tests', command: ['vitest', 'vitest', 'run', '--project=slow'] },
  { name: 'slow: ESLint', command: ['eslint', 'eslint', '--max-warnings=0', '.'] },
];
