import { Anthropic } from '@anthropic-ai/sdk';
import { ReverieError } from '#shared/errors.ts';

export interface Connection {
  /** A local server needs none. */
  apiKey: string | null;
  baseUrl: string;
  /** Needed only by a key that spans several workspaces. */
  workspaceId?: string | null;
}

const ANTHROPIC_HOST = 'api.anthropic.com';
const RETRIES = 2;
const LONGEST_QUIET_WAIT_MS = 5000;
const NEEDED_HEADERS = new Set(['accept', 'anthropic-version', 'content-type', 'user-agent']);
const FITS_A_HEADER = /^[\x21-\x7e]+$/;

export function keyOf({ apiKey }: Connection): string | null {
  const key = apiKey?.trim() ?? '';
  return key === '' ? null : key;
}

export function isAnthropic({ baseUrl }: Connection): boolean {
  return URL.parse(baseUrl)?.hostname === ANTHROPIC_HOST;
}

export function missingKey(): ReverieError {
  return new ReverieError('no-key', 'Claude needs an API key. Add one in Settings, or choose another model.');
}

export function retryAfterMs(headers: Headers | undefined, now: number): number | undefined {
  const after = headers?.get('retry-after') ?? '';
  const readings = [
    Number.parseFloat(headers?.get('retry-after-ms') ?? ''),
    Number.parseFloat(after) * 1000,
    Date.parse(after) - now,
  ];
  const wait = readings.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}

/**
 * The SDK sleeps for as long as a server asks, so a long wait is turned into an error here.
 * A rate limit always is: the scheduler must hear of it to slow every thread together.
 */
function withoutLongWaits(response: Response): Response {
  if (response.ok) return response;
  const wait = retryAfterMs(response.headers, Date.now()) ?? 0;
  if (response.status !== 429 && wait <= LONGEST_QUIET_WAIT_MS) return response;
  const headers = new Headers(response.headers);
  headers.set('x-should-retry', 'false');
  return new Response(response.body, { status: response.status, headers });
}

/** No option stops the SDK from adding ANTHROPIC_CUSTOM_HEADERS, or from describing this machine in headers of its own. */
function onlyNeededHeaders(offered: RequestInit['headers'], connection: Connection): Headers {
  const key = keyOf(connection);
  const headers = new Headers([...new Headers(offered)].filter(([name]) => NEEDED_HEADERS.has(name)));
  if (key !== null) headers.set('authorization', `Bearer ${key}`);
  if (key !== null && connection.workspaceId) headers.set('anthropic-workspace-id', connection.workspaceId);
  return headers;
}

/** The SDK drops pings, which are all that a model sends while its thinking is hidden or a web search runs. */
function tapped(response: Response, onBytes: (() => void) | undefined): Response {
  if (!onBytes || !response.ok || !response.body) return response;
  const tap = new TransformStream<Uint8Array, Uint8Array>({
    transform(bytes, stream) {
      onBytes();
      stream.enqueue(bytes);
    },
  });
  return new Response(response.body.pipeThrough(tap), response);
}

/** A client that takes nothing from the environment or from a login profile on disk. */
export function connect(connection: Connection, onBytes?: () => void): Anthropic {
  const key = keyOf(connection);
  const url = URL.parse(connection.baseUrl);
  if (url === null || !['http:', 'https:'].includes(url.protocol)) {
    throw new ReverieError('bad-config', 'The base URL must start with http:// or https://. Correct it in Settings.');
  }
  if (key === null && isAnthropic(connection)) throw missingKey();
  // Checked here because fetch would quote the key in its own error.
  if (key !== null && !FITS_A_HEADER.test(key)) {
    throw new ReverieError('bad-key', 'The API key has a space or an odd character in it. Paste it again in Settings.');
  }
  return new Anthropic({
    // Given no key, the SDK would look for one. The placeholder is never sent.
    apiKey: key ?? 'none',
    // Local servers print their address with /v1, which the SDK adds itself.
    baseURL: url.origin + url.pathname.replace(/(\/v1)?\/*$/, ''),
    webhookKey: null,
    logLevel: 'off',
    openTelemetry: false,
    maxRetries: RETRIES,
    fetch: async (input, init) =>
      tapped(
        withoutLongWaits(await fetch(input, { ...init, headers: onlyNeededHeaders(init?.headers, connection) })),
        onBytes,
      ),
  });
}
