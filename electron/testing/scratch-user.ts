import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { BUILT, type Ran, runProgram } from './program.ts';

export interface ScratchUser {
  home: string;
  env: Record<string, string>;
  /** Runs the built command line, with `input` on its standard input. */
  reverie(args: string[], input?: string): Promise<Ran>;
}

/** A user with nothing but a home folder of their own, which goes when the test ends. */
export function scratchUser(dataFolder?: string): ScratchUser {
  const home = mkdtempSync(join(tmpdir(), 'reverie-user-'));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const env = {
    HOME: home,
    USERPROFILE: home,
    PATH: process.env.PATH ?? '',
    REVERIE_HOME: dataFolder ?? join(home, 'data'),
  };
  return {
    home,
    env,
    reverie: (args, input) => runProgram(process.execPath, [join(BUILT, 'cli.js'), ...args], env, input),
  };
}
