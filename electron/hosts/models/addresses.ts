import { createHash } from 'node:crypto';
import { BlockList, isIP } from 'node:net';
import { ReverieError } from '#shared/errors.ts';
import { type AddedProvider, PresetName, PRESETS, type ProviderApi } from '#shared/providers.ts';
import type { Settings } from '#shared/settings.ts';
import { LOOPBACK } from '../../adapters/system/network.ts';
import { unlessBlank } from './saved-key.ts';

export const ANTHROPIC_URL = 'https://api.anthropic.com';

const PRIVATE_RANGES = new BlockList();
// The last of these for IPv4 is Tailscale's.
for (const range of ['127.0.0.0/8', '10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '100.64.0.0/10', 'fc00::/7']) {
  const [network = '', bits] = range.split('/');
  PRIVATE_RANGES.addSubnet(network, Number(bits), isIP(network) === 6 ? 'ipv6' : 'ipv4');
}

/** `network`: the user's own, where a server is taken to cost nothing. */
export function distanceTo(baseUrl: string): 'machine' | 'network' | 'internet' {
  const hostname = URL.parse(baseUrl)?.hostname ?? '.';
  if (LOOPBACK.includes(hostname)) return 'machine';
  const host = hostname.replace(/^\[|\]$/g, '');
  const family = isIP(host);
  const isOwn = family
    ? PRIVATE_RANGES.check(host, family === 6 ? 'ipv6' : 'ipv4')
    : /^[^.]+$|\.(local|lan|home\.arpa)$/.test(host);
  return isOwn ? 'network' : 'internet';
}

/** The address of the built-in `claude` provider. */
export function baseUrlOf({ baseUrl }: Settings, env: NodeJS.ProcessEnv): string {
  return (baseUrl ?? unlessBlank(env.ANTHROPIC_BASE_URL) ?? ANTHROPIC_URL).replace(/\/+$/, '');
}

/** An address as people paste it: perhaps with no scheme, with no `/v1`, or with the endpoint on its end. */
export function readAddress(typed: string, api: ProviderApi): string {
  const bare = !/^[a-z][a-z0-9+.-]*:\/\//i.test(typed);
  const url = URL.parse(bare ? `${distanceTo(`http://${typed}`) === 'internet' ? 'https' : 'http'}://${typed}` : typed);
  if (url === null || !['http:', 'https:'].includes(url.protocol))
    throw new ReverieError('invalid-input', 'That is not an address. Use one such as http://localhost:11434/v1.');
  if (url.username || url.password || url.search)
    throw new ReverieError('invalid-input', 'The address cannot hold a password or a query. Give a key by itself.');
  const path = url.pathname.replace(/(\/chat\/completions|\/messages|\/models)?\/*$/, '');
  return url.origin + (path === '' && api === 'openai' ? '/v1' : path);
}

/** The company's service that is at this address, if it is one. */
export function serviceAt(baseUrl: string): PresetName | undefined {
  const { origin } = new URL(baseUrl);
  return PresetName.options.find((name) => PRESETS[name].account && new URL(PRESETS[name].baseUrl).origin === origin);
}

/** A key in the environment is for the company's own address, and for no other that uses its preset. */
export function environmentKeyFor({ baseUrl }: AddedProvider, env: NodeJS.ProcessEnv): string | undefined {
  const service = serviceAt(baseUrl);
  return service && env[PRESETS[service].account?.keyVariable ?? ''];
}

/** A key is kept under the address that it was given for, so no change of settings can send it to another. */
export function keySlotOf(name: string, { baseUrl }: AddedProvider): string {
  return `${name}-${createHash('sha256').update(baseUrl).digest('hex').slice(0, 12)}`;
}
