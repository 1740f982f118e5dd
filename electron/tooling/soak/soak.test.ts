import { expect, test } from 'vitest';
import { SCENARIOS } from './scenarios.ts';
import { soak } from './soak.ts';

test('a process killed during any kind of work loses nothing that it acknowledged, and the work resumes once', async () => {
  const names = Object.keys(SCENARIOS);
  const rounds = await Array.fromAsync(soak(names.length, 11));
  expect(rounds).toMatchObject(names.map((scenario) => ({ scenario, failure: null })));
}, 300_000);
