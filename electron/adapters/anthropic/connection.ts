import { Anthropic, type ClientOptions } from '@anthropic-ai/sdk';
import { ReverieError } from '#shared/errors.ts';

export interface Connection {
  /** A local server needs none. */
  apiKey: string | null;
  baseUrl: string;
}

const ANTHROPIC_HOST = 'api.anthropic.com';
const RETRIES = 2;
const LONGEST_QUIET_WAIT_MS = 5000;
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
async function fetchWithoutLongWaits(input: string | URL | Request, init?: RequestInit): Promise<Response> {
  const response = await fetch(input, init);
  if (response.ok) return response;
  const wait = retryAfterMs(response.headers, Date.now()) ?? 0;
  if (response.status !== 429 && wait <= LONGEST_QUIET_WAIT_MS) return response;
  const headers = new Headers(response.headers);
  headers.set('x-should-retry', 'false');
  return new Response(response.body, { status: response.status, headers });
}

class SealedClient extends Anthropic {
  constructor(options: ClientOptions) {
    super(options);
    // No option stops the SDK from adding ANTHROPIC_CUSTOM_HEADERS, which could replace the key.
    this._options.defaultHeaders = options.defaultHeaders;
  }
}

/** A client that takes nothing from the environment or from a login profile on disk. */
export function connect(connection: Connection): Anthropic {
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
  return new SealedClient({
    // Given no key, the SDK would look for one. The placeholder's header is removed below.
    apiKey: key ?? 'none',
    defaultHeaders: key === null ? { Authorization: null } : {},
    // Local servers print their address with /v1, which the SDK adds itself.
    baseURL: url.origin + url.pathname.replace(/(\/v1)?\/*$/, ''),
    webhookKey: null,
    logLevel: 'off',
    openTelemetry: false,
    maxRetries: RETRIES,
    fetch: fetchWithoutLongWaits,
  });
}
