import { posix } from 'node:path';

export const CODE = /\.(c?js|tsx?)$/;
const TEST = /\.test\.tsx?$/;

/** What each project of the type checker reads. */
const PROJECTS = {
  electron: /^(electron|shared|bin)\//,
  renderer: /^(renderer|shared)\//,
  'electron/preload': /^(electron\/preload|shared)\//,
};

export function projectsOf(changed: string[]): string[] {
  const sources = changed.filter((file) => CODE.test(file) && !TEST.test(file));
  return Object.entries(PROJECTS).flatMap(([project, reads]) =>
    sources.some((file) => reads.test(file)) ? [project] : [],
  );
}

/**
 * For each changed file, the test of its own name, or else those of the nearest folder that has any. Following imports
 * would give nearly every test, since each opens a whole engine.
 */
export function testsBeside(changed: string[], allFiles: string[]): string[] {
  const tests = allFiles.filter((file) => TEST.test(file) && !file.endsWith('.slow.test.ts'));
  function nearest(folder: string): string[] {
    const here = tests.filter((test) => posix.dirname(test) === folder);
    return here.length > 0 || folder === '.' ? here : nearest(posix.dirname(folder));
  }
  const found = changed
    .filter((file) => CODE.test(file))
    .flatMap((file) => {
      const own = tests.filter((test) => test === file || test.replace(TEST, '') === file.replace(CODE, ''));
      return own.length > 0 ? own : nearest(posix.dirname(file));
    });
  return [...new Set(found)];
}
