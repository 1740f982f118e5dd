import { expect, test } from 'vitest';
import { projectsOf, testsBeside } from './affected.ts';

const ALL = ['electron/dream/run.test.ts', 'electron/dream/pressure.test.ts', 'electron/recall/recall.test.ts'];

test('a change is checked by its own test, or else by those of the nearest folder', () => {
  expect(testsBeside(['electron/dream/run.ts', 'electron/dream/run.test.ts'], ALL)).toEqual([ALL[0]]);
  expect(testsBeside(['electron/dream/stages/sample.ts'], ALL)).toEqual([ALL[0], ALL[1]]);
  expect(testsBeside(['electron/dream/notes.md', 'bin/reverie.js'], ALL)).toEqual([]);
  expect(testsBeside(['electron/pack/installers.ts'], ['electron/pack/asar.slow.test.ts'])).toEqual([]);
});

test('a change to the contract is type-checked in every runtime, and one to a view only in its own', () => {
  expect(projectsOf(['shared/settings.ts'])).toEqual(['electron', 'renderer', 'electron/preload']);
  expect(projectsOf(['renderer/app/views.ts', 'docs/start.md'])).toEqual(['renderer']);
});
