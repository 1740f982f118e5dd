import { spawn } from 'node:child_process';
import { delimiter } from 'node:path';
import { SECOND } from '#shared/time.ts';

const ANSWERS_WITHIN_MS = 10 * SECOND;
/** A profile may print anything before and after. */
const MARK = '_REVERIE_VARIABLES_';
const PRINT = `echo ${MARK}; /usr/bin/env -0; echo ${MARK}`;
const PRINTED = new RegExp(`${MARK}\\n([^]*\\0)${MARK}`);

/** Empty if the shell is missing, fails or hangs. Its end is not waited for: an agent that it starts may keep its output open. */
function printedBy(shell: string, env: NodeJS.ProcessEnv): Promise<string> {
  // Interactive, as nvm and the like are set up only then, and so detached, or it would take over a terminal.
  const child = spawn(shell, ['-i', '-l', '-c', PRINT], { env, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  const { promise, resolve } = Promise.withResolvers<string>();
  const timer = setTimeout(resolve, ANSWERS_WITHIN_MS, '');
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    const printed = PRINTED.exec((output += text))?.[1];
    if (printed !== undefined) resolve(printed);
  });
  child.on('error', () => resolve('')).on('close', () => resolve(''));
  return promise.finally(() => {
    clearTimeout(timer);
    child.kill('SIGKILL');
    child.stdout.destroy();
  });
}

/**
 * Adds the variables that the user has in a terminal. An app that is started from the Dock or a menu has none of them,
 * and its PATH has neither `npx` nor the `node` that `npx` starts with.
 */
export async function withLoginShell(env: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv> {
  if (!env.SHELL) return env;
  const theirs = Object.fromEntries(
    (await printedBy(env.SHELL, env)).split('\0').flatMap((entry): [string, string][] => {
      const [, name, value = ''] = /^(\w+)=(.*)$/s.exec(entry) ?? [];
      return name === undefined ? [] : [[name, value]];
    }),
  );
  const folders = [theirs.PATH, env.PATH].flatMap((path) => (path ? path.split(delimiter) : []));
  return { ...theirs, ...env, PATH: [...new Set(folders)].join(delimiter) };
}
