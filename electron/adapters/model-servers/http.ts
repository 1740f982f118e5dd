import { z } from 'zod';
import { ReverieError, toFailure } from '#shared/errors.ts';
import { USUAL_PORTS } from '#shared/settings.ts';
import { isUntrusted, LOOPBACK, networkAdvice } from '../system/network.ts';

/** Where a model is served. */
export interface Server {
  /** A local server needs none. */
  apiKey: string | null;
  baseUrl: string;
}

export const RETRIES = 2;
const LONGEST_QUIET_WAIT_MS = 5000;
const MOST_REDIRECTS = 5;
const LONGEST_QUOTE = 300;
const FITS_A_HEADER = /^[\x21-\x7e]+$/;

export function keyOf({ apiKey }: Server): string | null {
  const key = apiKey?.trim() ?? '';
  return key === '' ? null : key;
}

/** The address, once it and the key are known to be fit to send. */
export function checkedUrl(server: Server): URL {
  const url = URL.parse(server.baseUrl);
  if (url === null || !['http:', 'https:'].includes(url.protocol))
    throw new ReverieError('bad-config', 'The base URL must start with http:// or https://. Correct it in Settings.');
  // Checked here because fetch would quote the key in its own error.
  if (!FITS_A_HEADER.test(keyOf(server) ?? 'none'))
    throw new ReverieError('bad-key', 'The API key has a space or an odd character in it. Paste it again in Settings.');
  return url;
}

/** No option stops an SDK from adding headers out of the environment, or from describing this machine in its own. */
export function onlyHeaders(offered: RequestInit['headers'], needed: readonly string[], server: Server): Headers {
  const key = keyOf(server);
  const headers = new Headers([...new Headers(offered)].filter(([name]) => needed.includes(name)));
  if (key !== null) headers.set('authorization', `Bearer ${key}`);
  return headers;
}

/** Follows a redirect only on the same server: the user chose no other to be sent the key or the prompt. */
export async function fetchFromOneServer(input: string | URL | Request, init: RequestInit): Promise<Response> {
  let url = new URL(input instanceof Request ? input.url : input);
  for (let left = MOST_REDIRECTS; ; left--) {
    const response = await fetch(url, { ...init, redirect: 'manual' });
    const next = isRedirect(response.status) && URL.parse(response.headers.get('location') ?? '', url.href);
    if (!next || next.origin !== url.origin || left === 0) return response;
    await response.body?.cancel();
    url = next;
  }
}

function isRedirect(status: number): boolean {
  return [301, 302, 303, 307, 308].includes(status);
}

function retryAfterMs(headers: Headers | undefined, now: number): number | undefined {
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
 * An SDK sleeps for as long as a server asks, so a long wait is turned into an error here.
 * A rate limit always is: the scheduler must hear of it to slow every thread together.
 */
export function withoutLongWaits(response: Response): Response {
  if (response.ok) return response;
  const wait = retryAfterMs(response.headers, Date.now()) ?? 0;
  if (response.status !== 429 && wait <= LONGEST_QUIET_WAIT_MS) return response;
  const headers = new Headers(response.headers);
  headers.set('x-should-retry', 'false');
  return new Response(response.body, { status: response.status, headers });
}

/** A server's own words, without the key: some gateways repeat it. */
export function quote(words: string, server: Server): string {
  const key = keyOf(server);
  return (key === null ? words : words.replaceAll(key, '[key]')).slice(0, LONGEST_QUOTE).toWellFormed();
}

export function keyNeededBy(title: string): ReverieError {
  return new ReverieError('no-key', `${title} needs an API key. Add one in Settings, or choose another model.`);
}

export function outOfCredit(title: string): ReverieError {
  return new ReverieError(
    'no-credit',
    `The ${title} account is out of credit or at its spending limit. Add credit or raise the limit, then try again.`,
  );
}

/** For what went wrong with a call that the server did not refuse. */
export function unexpected(error: unknown, api: string): ReverieError {
  if (!(error instanceof z.ZodError || error instanceof SyntaxError))
    return new ReverieError('internal', toFailure(error).message, { cause: error });
  const message = `The server did not answer in the format of ${api}. Check the base URL in Settings.`;
  return new ReverieError('bad-reply', message, { cause: error });
}

export function cutShort(): ReverieError {
  return new ReverieError('connection-lost', 'The connection dropped before the reply was complete. Try again.');
}

export function unreachable(error: unknown, { baseUrl }: Server, ports = USUAL_PORTS): ReverieError {
  const { host, hostname } = new URL(baseUrl);
  const advice =
    LOOPBACK.includes(hostname) && !isUntrusted(error)
      ? `Check that the server is running, and its port. ${ports}`
      : (networkAdvice(error) ?? 'Check the network or the server, then try again.');
  return new ReverieError('connection-lost', `The connection to ${host} failed. ${advice}`, { cause: error });
}

const SAYS_TOO_LONG =
  /prompt is too long|exceeds? .{0,30}(context|maximum number of tokens)|context[ _](length|size|window)/i;

export function saysTooLong(words: string): boolean {
  return SAYS_TOO_LONG.test(words);
}

/** What a status means with any API, once the key and the account's money are ruled out. */
export function refusal(status: number, said: string, headers: Headers | undefined, server: Server): ReverieError {
  const wait = { retryAfterMs: retryAfterMs(headers, Date.now()) };
  if (isRedirect(status)) {
    const to = URL.parse(headers?.get('location') ?? '', server.baseUrl)?.origin;
    return new ReverieError(
      'bad-config',
      `${server.baseUrl} redirects to ${to ?? 'another address'}, where nothing was sent. If you trust that address, use it as the base URL.`,
    );
  }
  if (status === 429)
    return new ReverieError('rate-limited', 'The account has reached its rate limit. Try again shortly.', wait);
  if (status === 413 || saysTooLong(said))
    return new ReverieError(
      'prompt-too-long',
      'This is more than the model can read at once. Shorten the message, or start a new conversation.',
    );
  if (status === 503 && /loading/i.test(said))
    return new ReverieError('overloaded', 'The server is still loading its model. Try again in a moment.', wait);
  if (status === 529 || status === 503)
    return new ReverieError('overloaded', 'The model is overloaded just now. Try again in a moment.', wait);
  if (status >= 500 || status === 408)
    return new ReverieError('unavailable', `The model's server failed ("${said}"). Try again in a moment.`, wait);
  if (status === 404)
    return new ReverieError(
      'no-model',
      `The model was not found ("${said}"). Check its name and the base URL in Settings.${keyOf(server) === null ? ' Ollama needs "ollama pull NAME" first.' : ''}`,
    );
  return new ReverieError(
    'request-refused',
    `The request was refused ("${said}"). Check the model and key in Settings.`,
  );
}

/** Text that was cut inside an emoji has a lone surrogate, for which a service refuses the whole request. */
export function mendStrings(value: object): void {
  const entries: [string, unknown][] = Object.entries(value);
  for (const [key, child] of entries) {
    if (typeof child === 'string') Reflect.set(value, key, child.toWellFormed());
    else if (typeof child === 'object' && child !== null) mendStrings(child);
  }
}
