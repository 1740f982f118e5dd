import type { ClientName } from '#shared/api/connect.ts';
import { type SelfCommand, selfCommand } from '../desktop/command.ts';
import { locate } from '../wiring/paths.ts';

/** By which Reverie's hooks are told from anyone else's. */
export const HOOK_ENTRY = 'reverie-hook';
export const CLIENT_VARIABLE = 'REVERIE_CLIENT';

/** A client passes on none of the user's environment, so it is told where this store is, and who it is. */
function variablesFor(client: ClientName, env: NodeJS.ProcessEnv): Record<string, string> {
  const { home, storeFile, modelsFolder } = locate(env);
  const values = { REVERIE_HOME: home, REVERIE_MEMORY_DB: storeFile, REVERIE_MODELS: modelsFolder };
  return { ...Object.fromEntries(Object.entries(values).filter(([name]) => env[name])), [CLIENT_VARIABLE]: client };
}

export function mcpLaunch(client: ClientName, env: NodeJS.ProcessEnv): SelfCommand {
  const self = selfCommand(env);
  return { ...self, args: [...self.args, 'mcp'], env: { ...self.env, ...variablesFor(client, env) } };
}

/** Straight to the small entry file, past the launcher and the command line. */
export function hookLaunch(client: ClientName, env: NodeJS.ProcessEnv, event: string): SelfCommand {
  const self = selfCommand(env, `${HOOK_ENTRY}.cjs`);
  return {
    ...self,
    args: [...self.args, event, ...Object.entries(variablesFor(client, env)).map((pair) => pair.join('='))],
  };
}
