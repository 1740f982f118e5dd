import { statSync } from 'node:fs';
import { open, rename, rm } from 'node:fs/promises';
import pRetry from 'p-retry';
import { hasCode, ReverieError } from '#shared/errors.ts';
import { networkAdvice } from '../system/network.ts';
import { type Checksum, checksumOf, parseChecksum } from './checksum.ts';
import { diskFailure } from './disk.ts';

const DEFAULT_ENDPOINT = 'https://huggingface.co';
const RETRIES = 3;
const FIRST_RETRY_MS = 250;
const STALL_MS = 60_000;

export interface Hub {
  endpoint: string;
  token?: string;
}

interface Download {
  hub: Hub;
  repo: string;
  file: string;
  destination: string;
  /** Used when the hub gives no checksum. */
  sha256?: string;
  signal?: AbortSignal;
  onBytes?: (done: number, total: number) => void;
}

interface Published {
  bytes: number;
  checksum: Checksum | undefined;
}

export function hubFromEnv({ HF_ENDPOINT = '', HF_TOKEN = '' }: NodeJS.ProcessEnv): Hub {
  return { endpoint: HF_ENDPOINT.trim().replace(/\/+$/, '') || DEFAULT_ENDPOINT, token: HF_TOKEN.trim() };
}

/** Fetches one file, carrying on from what an earlier try left. `destination` appears only whole and checked. */
export async function downloadFile(download: Download): Promise<void> {
  const partial = `${download.destination}.part`;
  let furthest = sizeOf(partial);
  await pRetry(async () => verify(download, partial, await transfer(download, partial)), {
    retries: RETRIES,
    minTimeout: FIRST_RETRY_MS,
    signal: download.signal,
    shouldRetry: ({ error }) => hasCode(error, 'download-failed'),
    // A poor line may drop many times in 5 GB: only a try that gets no further counts.
    shouldConsumeRetry: () => {
      const stuck = sizeOf(partial) <= furthest;
      furthest = Math.max(furthest, sizeOf(partial));
      return stuck;
    },
  });
  await rename(partial, download.destination);
}

function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}

async function transfer(download: Download, partial: string): Promise<Published> {
  const { hub, repo, file } = download;
  const library = await import('@huggingface/hub');
  const connection = new AbortController();
  const watchdog = setTimeout(() => connection.abort(new Error('timed out')), STALL_MS);
  const request = { repo, path: file, hubUrl: hub.endpoint, fetch: hubFetch(download, connection), xet: false };
  try {
    const checksum = await publishedChecksum(download, request.fetch);
    const blob = await library.downloadFile(request);
    if (!blob) throw refused(repo, 404);
    const output = await open(partial, 'a');
    try {
      let done = sizeOf(partial);
      const rest: AsyncIterable<Uint8Array> | Uint8Array[] = done < blob.size ? blob.slice(done).stream() : [];
      for await (const bytes of rest) {
        await output.appendFile(bytes);
        watchdog.refresh();
        download.onBytes?.((done += bytes.length), blob.size);
      }
      await output.sync();
    } finally {
      await output.close();
    }
    return { bytes: blob.size, checksum };
  } catch (error) {
    download.signal?.throwIfAborted();
    const known: unknown = connection.signal.reason ?? error;
    if (known instanceof ReverieError) throw known;
    throw diskFailure(error, partial) ?? connectionFailure(error, hub);
  } finally {
    clearTimeout(watchdog);
    connection.abort();
  }
}

/** The library would take only a token that starts with `hf_`, send it to some CDNs too, and cannot be cancelled. */
function hubFetch({ hub, repo, signal }: Download, connection: AbortController): typeof fetch {
  const origin = /^https?:\/\//i.test(hub.endpoint) ? URL.parse(hub.endpoint)?.origin : undefined;
  return async (address, init) => {
    if (origin === undefined) {
      throw new ReverieError('bad-config', `HF_ENDPOINT is not a web address. Set it to one like ${DEFAULT_ENDPOINT}.`);
    }
    const request = new Request(address, init);
    // `fetch` drops it at a redirect to another origin.
    if (hub.token && new URL(request.url).origin === origin)
      request.headers.set('authorization', `Bearer ${hub.token}`);
    const response = await fetch(request, { signal: AbortSignal.any([connection.signal, signal ?? []].flat()) });
    const fault = faultIn(response, repo);
    // Kept as the reason, since the library's stream turns an error into its text.
    if (fault) connection.abort(fault);
    connection.signal.throwIfAborted();
    // The library refuses a reply with no tag, which is how some mirrors answer a range.
    return new Response(response.body, {
      status: response.status,
      headers: { etag: 'none', ...Object.fromEntries(response.headers) },
    });
  };
}

/** It is on the hub's own reply. The library follows the redirect, and a CDN's tag is a hash of another kind. */
async function publishedChecksum(
  { hub, repo, file, sha256 }: Download,
  ask: typeof fetch,
): Promise<Checksum | undefined> {
  const { headers } = await ask(`${hub.endpoint}/${repo}/resolve/main/${file}`, { method: 'HEAD', redirect: 'manual' });
  return parseChecksum(headers.get('x-linked-etag') ?? headers.get('etag')) ?? parseChecksum(sha256);
}

async function verify({ file, signal }: Download, partial: string, { bytes, checksum }: Published): Promise<void> {
  const whole = sizeOf(partial) === bytes;
  if (whole && (!checksum || (await checksumOf(partial, checksum.kind, signal)) === checksum.hex)) return;
  await rm(partial);
  throw new ReverieError('download-failed', `${file} did not match its checksum, and was discarded. Try again.`);
}

function faultIn({ ok, status, headers }: Response, repo: string): ReverieError | undefined {
  if (status === 429 || status >= 500) {
    return new ReverieError('download-failed', `The model hub is not answering (HTTP ${status}). Try again later.`);
  }
  if (status >= 400) return refused(repo, status);
  if (!ok || !headers.get('content-type')?.startsWith('text/html')) return undefined;
  return new ReverieError(
    'download-refused',
    `A web page arrived in place of ${repo}. Sign in to this network or check its proxy, then try again.`,
  );
}

function refused(repo: string, status: number): ReverieError {
  return new ReverieError(
    'download-refused',
    `The model hub refused ${repo} (HTTP ${status}). Choose another model, or check HF_ENDPOINT and HF_TOKEN.`,
  );
}

function connectionFailure(cause: unknown, hub: Hub): ReverieError {
  return new ReverieError(
    'download-failed',
    `The connection to ${new URL(hub.endpoint).host} failed. ${networkAdvice(cause) ?? 'Check the network.'} Try again: the download will carry on where it stopped.`,
    { cause },
  );
}
