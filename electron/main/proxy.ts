import { setTimeout as sleep } from 'node:timers/promises';
import { session } from 'electron';
import { proxyVariables } from '../adapters/system/network.ts';

/** Finding a network's proxy script can take many seconds, and the window waits for this. */
const RESOLVED_WITHIN_MS = 2000;

/** An app that is started from the Dock or the Start menu has no shell's variables, so it takes the system's proxy. */
export async function withSystemProxy(env: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv> {
  if (proxyVariables(env) !== null) return env;
  const routes = await Promise.race([
    // This only looks the address up in the system's rules. Nothing is sent to it.
    session.defaultSession.resolveProxy('https://api.anthropic.com').catch(console.warn),
    sleep(RESOLVED_WITHIN_MS, undefined, { ref: false }),
  ]);
  const [, kind, address] = /^(PROXY|HTTPS) ([^;\s]+)/.exec(routes ?? '') ?? [];
  return address === undefined ? env : { ...env, https_proxy: `${kind === 'HTTPS' ? 'https' : 'http'}://${address}` };
}
