import { type SelfCommand, selfCommand } from '../desktop/command.ts';
import { locate } from '../wiring/paths.ts';

/** By which Reverie's hooks are told from anyone else's. */
export const HOOK_ENTRY = 'reverie-hook';

/** A client passes on none of the user's environment, so it is told where this store is. */
function storeVariables(env: NodeJS.ProcessEnv): Record<string, string> {
  const { home, storeFile, modelsFolder } = locate(env);
  const values = { REVERIE_HOME: home, REVERIE_MEMORY_DB: storeFile, REVERIE_MODELS: modelsFolder };
  return Object.fromEntries(Object.entries(values).filter(([name]) => env[name]));
}

export function mcpLaunch(env: NodeJS.ProcessEnv): SelfCommand {
  const self = selfCommand(env);
  return { ...self, args: [...self.args, 'mcp'], env: { ...self.env, ...storeVariables(env) } };
}

/** Straight to the small entry file, past the launcher and the command line. */
export function hookLaunch(env: NodeJS.ProcessEnv, event: string): SelfCommand {
  const self = selfCommand(env, `${HOOK_ENTRY}.cjs`);
  return { ...self, args: [...self.args, event, ...Object.entries(storeVariables(env)).map((pair) => pair.join('='))] };
}
