import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { dirname } from 'node:path';

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/i;
const TOKEN_BYTES = 32;
const TOKEN = /^[0-9a-f]{64}$/;

/** The token outlives the server, so that an open tab finds its way back after a restart. */
export function loadToken(file: string): string {
  const kept = existsSync(file) ? readFileSync(file, 'utf8').trim() : '';
  const token = TOKEN.test(kept) ? kept : randomBytes(TOKEN_BYTES).toString('hex');
  if (token !== kept) {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, `${token}\n`, { mode: 0o600 });
  }
  chmodSync(file, 0o600);
  return token;
}

/** Refuses another site, and a name that was only made to resolve to loopback. Any port will do, for a tunnel's sake. */
export function isFromOwnPage({ headers: { host = '', origin } }: IncomingMessage): boolean {
  return LOOPBACK_HOST.test(host) && (origin === undefined || origin === `http://${host}`);
}

export function hasToken(request: IncomingMessage, address: URL, token: string): boolean {
  const given = address.searchParams.get('token') ?? request.headers.authorization?.replace(/^Bearer /, '') ?? '';
  return timingSafeEqual(digest(given), digest(token));
}

/** A browser shows a cookie to every port of the host, so this one opens only the page's files, and never the API. */
export function filesCookie(token: string): string {
  const proof = digest(`files:${token}`).toString('hex');
  return `reverie-${proof.slice(0, 8)}=${proof.slice(8)}`;
}

export function hasFilesCookie(request: IncomingMessage, token: string): boolean {
  return request.headers.cookie?.split('; ').includes(filesCookie(token)) ?? false;
}

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}
