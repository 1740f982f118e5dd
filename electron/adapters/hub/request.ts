import { ReverieError } from '#shared/errors.ts';
import { parseChecksum, type Checksum } from './checksum.ts';

const DEFAULT_ENDPOINT = 'https://huggingface.co';
const MAX_REDIRECTS = 5;

export interface Hub {
  endpoint: string;
  token?: string;
}

export interface RemoteFile {
  repo: string;
  file: string;
}

export function hubFromEnv({ HF_ENDPOINT = '', HF_TOKEN = '' }: NodeJS.ProcessEnv): Hub {
  return { endpoint: HF_ENDPOINT.trim().replace(/\/+$/, '') || DEFAULT_ENDPOINT, token: HF_TOKEN.trim() };
}

/** Follows redirects by hand: the checksum is on the hub's own reply, and the token must not follow to a CDN. */
export async function requestFile(
  hub: Hub,
  remote: RemoteFile,
  offset: number,
  signal: AbortSignal,
): Promise<{ response: Response; checksum: Checksum | undefined }> {
  let url = addressOf(hub, remote);
  const { origin } = url;
  let checksum: Checksum | undefined;
  for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
    const atHub = url.origin === origin;
    const headers = new Headers({ 'accept-encoding': 'identity' });
    if (offset > 0) headers.set('range', `bytes=${offset}-`);
    if (atHub && hub.token) headers.set('authorization', `Bearer ${hub.token}`);
    const response = await fetch(url, { headers, redirect: 'manual', signal });
    const location = response.status >= 300 && response.status < 400 ? response.headers.get('location') : null;
    checksum ??= parseChecksum(response.headers.get('x-linked-etag'));
    if (location === null) {
      if (atHub) checksum ??= parseChecksum(response.headers.get('etag'));
      assertServed(response, remote);
      return { response, checksum };
    }
    await response.body?.cancel();
    url = new URL(location, url);
  }
  throw new ReverieError('download-refused', `The model hub redirects ${remote.file} in a loop. Check HF_ENDPOINT.`);
}

function addressOf(hub: Hub, { repo, file }: RemoteFile): URL {
  const url = URL.parse(`${hub.endpoint}/${repo}/resolve/main/${file}`);
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new ReverieError('bad-config', `HF_ENDPOINT is not a web address. Set it to one like ${DEFAULT_ENDPOINT}.`);
}

function assertServed({ ok, status, headers }: Response, { repo }: RemoteFile): void {
  if (status === 416) return;
  if (status === 429 || status >= 500) {
    throw new ReverieError('download-failed', `The model hub is not answering (HTTP ${status}). Try again later.`);
  }
  if (!ok) {
    throw new ReverieError(
      'download-refused',
      `The model hub refused ${repo} (HTTP ${status}). Choose another model, or check HF_ENDPOINT and HF_TOKEN.`,
    );
  }
  if (headers.get('content-type')?.startsWith('text/html')) {
    throw new ReverieError(
      'download-refused',
      `A web page arrived in place of ${repo}. Sign in to this network or check its proxy, then try again.`,
    );
  }
}
