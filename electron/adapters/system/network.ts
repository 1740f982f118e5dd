import http from 'node:http';
import tls from 'node:tls';
import { toFailure } from '#shared/errors.ts';
import { systemCode } from './index.ts';

/** What this thread's requests go through. Each problem says its cure. */
export interface Network {
  /** Its host and port, without any password. */
  proxy: string | null;
  proxyProblem: string | null;
  systemCertificates: number;
  certificateProblem: string | null;
}

/** A proxy cannot reach a server on this machine, and must not be shown its prompts. */
export const LOOPBACK = ['localhost', '127.0.0.1', '[::1]', '0.0.0.0'];

const UNTRUSTED =
  /^(UNABLE_TO_(VERIFY_LEAF_SIGNATURE|GET_ISSUER_CERT(_LOCALLY)?)|(DEPTH_ZERO_)?SELF_SIGNED_CERT(_IN_CHAIN)?)$/;
const PROXY_FORM = 'Set HTTPS_PROXY to an address like http://proxy.example:3128.';

let joined: Network | undefined;

function variable(env: NodeJS.ProcessEnv, name: string): string {
  return [env[name], env[name.toUpperCase()]].map((value) => value?.trim()).find(Boolean) ?? '';
}

/** The proxy variables as Node needs them, in the lower case that outranks the upper. Null if no proxy is named. */
export function proxyVariables(
  env: NodeJS.ProcessEnv,
): Record<'http_proxy' | 'https_proxy' | 'no_proxy', string> | null {
  // curl takes a bare host:port, so people write one.
  const address = (name: string): string => variable(env, name).replace(/^(?!$|\w+:\/\/)/, 'http://');
  const [http_proxy, https_proxy] = [address('http_proxy'), address('https_proxy')];
  if (http_proxy === '' && https_proxy === '') return null;
  const exempt = variable(env, 'no_proxy');
  // A star means every host only when it stands alone.
  return { http_proxy, https_proxy, no_proxy: exempt === '*' ? exempt : [...LOOPBACK, exempt].join(',') };
}

function useProxy(env: NodeJS.ProcessEnv): Pick<Network, 'proxy' | 'proxyProblem'> {
  const variables = proxyVariables(env);
  if (variables === null) return { proxy: null, proxyProblem: null };
  const unused = (why: string): ReturnType<typeof useProxy> => ({
    proxy: null,
    proxyProblem: `The proxy is not used. ${why}`,
  });
  if (!Object.hasOwn(http, 'setGlobalProxyFromEnv')) return unused('That needs Node 24.14 or later: update Node.');
  try {
    http.setGlobalProxyFromEnv(variables);
    return { proxy: new URL(variables.https_proxy || variables.http_proxy).host, proxyProblem: null };
  } catch (error) {
    // By its code, since the message would quote the proxy's password.
    return unused(`HTTPS_PROXY or HTTP_PROXY cannot be read (${systemCode(error) ?? 'no code'}). ${PROXY_FORM}`);
  }
}

/** Node trusts only a list of its own, where a company puts its authority in the system's. */
function trustSystem(): Pick<Network, 'systemCertificates' | 'certificateProblem'> {
  try {
    const system = new Set(tls.getCACertificates('system'));
    if (system.size > 0) tls.setDefaultCACertificates([...system.union(new Set(tls.getCACertificates('default')))]);
    return { systemCertificates: system.size, certificateProblem: null };
  } catch (error) {
    const certificateProblem = `The system's certificates cannot be used (${toFailure(error).message}). If your network has an authority of its own, run "reverie serve" under Node with NODE_EXTRA_CA_CERTS naming its file.`;
    return { systemCertificates: 0, certificateProblem };
  }
}

/** Makes `fetch` use the proxy and trust the system's authorities. Node keeps both for each thread. Never throws. */
export function joinNetwork(env: NodeJS.ProcessEnv): Network {
  return (joined ??= { ...useProxy(env), ...trustSystem() });
}

/** Reading the certificates takes a tenth of a second, which most commands, having nothing to fetch, are spared. */
export function joinNetworkAtFirstFetch(env: NodeJS.ProcessEnv): void {
  const plainFetch = fetch;
  globalThis.fetch = (input, init) => {
    joinNetwork(env);
    return plainFetch(input, init);
  };
}

function causesOf(error: unknown): Error[] {
  return error instanceof Error ? [error, ...causesOf(error.cause)] : [];
}

export function isUntrusted(error: unknown): boolean {
  return causesOf(error).some((cause) => UNTRUSTED.test(systemCode(cause) ?? ''));
}

/** The cause and cure of a failed request to another machine, where a certificate or a proxy may be to blame. */
export function networkAdvice(error: unknown): string | null {
  if (isUntrusted(error)) {
    return (
      joined?.certificateProblem ??
      "Its certificate comes from an authority that this machine does not trust. If that is your company's, add it to the system's certificates and restart Reverie."
    );
  }
  if (!joined?.proxy) return joined?.proxyProblem ?? null;
  return causesOf(error).some(({ message }) => message.includes('(407)'))
    ? `The proxy ${joined.proxy} wants a password. Set HTTPS_PROXY to http://USER:PASSWORD@${joined.proxy}.`
    : `Check the proxy ${joined.proxy}. If this host is reached without it, name it in NO_PROXY or the system's exceptions, and restart Reverie.`;
}
