import { setTimeout as sleep } from 'node:timers/promises';
import { session } from 'electron';
import { readServers } from '../adapters/mcp-client/servers-file.ts';
import { openSettingsFile } from '../adapters/settings-file/index.ts';
import { proxyVariables } from '../adapters/system/network.ts';
import { locate } from '../hosts/wiring/paths.ts';

/** Finding a network's proxy script can take many seconds, and the window waits for this. */
const RESOLVED_WITHIN_MS = 2000;

/** The providers and tool servers that the user has added. Only HTTPS is sent through the system's proxy. */
function addedServers(env: NodeJS.ProcessEnv): URL[] {
  const { configFile, toolServersFile } = locate(env);
  try {
    const { baseUrl, providers } = openSettingsFile(configFile).get();
    return [
      baseUrl ?? '',
      ...Object.values(providers).map((provider) => provider.baseUrl),
      ...readServers(toolServersFile).map(({ definition }) => ('url' in definition ? definition.url : '')),
    ]
      .flatMap((address) => URL.parse(address) ?? [])
      .filter(({ protocol }) => protocol === 'https:');
  } catch (error) {
    // The engine tells the user of a damaged file.
    console.warn(error);
    return [];
  }
}

/** This only looks the address up in the system's rules. Nothing is sent to it. */
async function routeTo({ origin, hostname }: URL): Promise<{ hostname: string; proxy?: string; direct: boolean }> {
  const routes = await Promise.race([
    session.defaultSession.resolveProxy(origin).catch(console.warn),
    sleep(RESOLVED_WITHIN_MS, undefined, { ref: false }),
  ]);
  const [, kind, address] = /^(PROXY|HTTPS) ([^;\s]+)/.exec(routes ?? '') ?? [];
  const proxy = address && `${kind === 'HTTPS' ? 'https' : 'http'}://${address}`;
  return { hostname, proxy, direct: routes?.startsWith('DIRECT') ?? false };
}

/**
 * An app that is started from the Dock or the Start menu has no shell's variables, so it takes the system's proxy,
 * with the system's exceptions for the servers that it knows of: a company's own are seldom reached through it.
 */
export async function withSystemProxy(env: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv> {
  if (proxyVariables(env) !== null) return env;
  const routes = await Promise.all([new URL('https://api.anthropic.com'), ...addedServers(env)].map(routeTo));
  const https_proxy = routes.find(({ proxy }) => proxy)?.proxy;
  if (https_proxy === undefined) return env;
  const exempt = [env.no_proxy ?? env.NO_PROXY, ...routes.map(({ hostname, direct }) => direct && hostname)];
  return { ...env, https_proxy, no_proxy: exempt.filter(Boolean).join(',') };
}
