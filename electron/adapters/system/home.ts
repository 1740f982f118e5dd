import { homedir } from 'node:os';
import { resolve } from 'node:path';

/** A variable that is set but empty counts as not set. */
export function pathIn(env: NodeJS.ProcessEnv, name: string): string | undefined {
  const value = env[name];
  return value ? resolve(value) : undefined;
}

export function homeFolder(env: NodeJS.ProcessEnv): string {
  return pathIn(env, process.platform === 'win32' ? 'USERPROFILE' : 'HOME') ?? homedir();
}

/** Fills in a leading `~`, as a shell would have. */
export function withHome(path: string, home = homedir()): string {
  return path.replace(/^~(?=$|[/\\])/, () => home);
}
