import { execFile } from 'node:child_process';
import { join } from 'node:path';

/** What the launcher has built. */
export const BUILT = join(import.meta.dirname, '..', '..', 'dist', 'node');

export interface Ran {
  code: number | string;
  stdout: string;
  stderr: string;
}

export function runProgram(command: string, args: string[], env: NodeJS.ProcessEnv, input = ''): Promise<Ran> {
  return new Promise((resolve) => {
    const child = execFile(command, args, { env }, (error, stdout, stderr) =>
      resolve({ code: error ? (error.code ?? 'killed') : 0, stdout, stderr }),
    );
    child.stdin?.end(input);
  });
}
