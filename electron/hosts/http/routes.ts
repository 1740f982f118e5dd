import type { IncomingMessage, ServerResponse } from 'node:http';
import { type Failure, toFailure } from '#shared/errors.ts';
import { ROUTES } from '#shared/protocol.ts';
import { readRendererFile, SECURITY_HEADERS } from '../transport/renderer-files.ts';
import { filesCookie, hasFilesCookie, hasToken, isFromOwnPage } from './access.ts';
import type { Uploads } from './uploads.ts';

export interface Site {
  token: string;
  rendererFolder: string;
  uploads: Uploads;
  inSample(): boolean;
  setSample(on: boolean): Promise<void>;
}

const COOKIE_SECONDS = 365 * 24 * 60 * 60;

const REFUSALS = {
  401: { code: 'forbidden', message: 'This needs the token. Open the whole address that `reverie serve` printed.' },
  403: { code: 'forbidden', message: 'Reverie answers only its own page, at 127.0.0.1 or localhost.' },
  404: { code: 'not-found', message: 'There is nothing at this address.' },
} satisfies Record<number, Failure>;

export function addressOf(request: IncomingMessage): URL {
  return URL.parse(`http://localhost${request.url ?? ''}`) ?? new URL('http://localhost');
}

/** The status with which a request is refused, or null when it may go on. */
export function refusalOf(request: IncomingMessage, token: string): 401 | 403 | null {
  if (!isFromOwnPage(request)) return 403;
  const address = addressOf(request);
  return hasToken(request, address, token) || (!isApi(address) && hasFilesCookie(request, token)) ? null : 401;
}

export async function route(site: Site, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const address = addressOf(request);
  const refusal = refusalOf(request, site.token);
  try {
    if (refusal !== null) refuse(response, address, refusal);
    else if (isApi(address)) await answerApi(site, request, response, address);
    else await answerFile(site, request, response, address);
  } catch (error) {
    sendJson(response, 500, toFailure(error));
  }
}

async function answerApi(site: Site, request: IncomingMessage, response: ServerResponse, address: URL): Promise<void> {
  const { method } = request;
  if (address.pathname === ROUTES.upload && method === 'POST') {
    sendJson(response, 200, await site.uploads.save(address.searchParams.get('name') ?? '', request));
  } else if (address.pathname === ROUTES.sample) {
    if (method === 'PUT' || method === 'DELETE') await site.setSample(method === 'PUT');
    sendJson(response, 200, site.inSample());
  } else {
    refuse(response, address, 404);
  }
}

async function answerFile(site: Site, request: IncomingMessage, response: ServerResponse, address: URL): Promise<void> {
  const reads = request.method === 'GET' || request.method === 'HEAD';
  const file = reads ? await readRendererFile(site.rendererFolder, address.pathname) : null;
  if (file === null) {
    refuse(response, address, 404);
    return;
  }
  const cookie = `${filesCookie(site.token)}; Path=/; HttpOnly; SameSite=Strict; Max-Age=${COOKIE_SECONDS}`;
  response.writeHead(200, { ...file.headers, 'Set-Cookie': cookie }).end(file.body);
}

function isApi(address: URL): boolean {
  return address.pathname.startsWith('/api/');
}

function refuse(response: ServerResponse, address: URL, status: keyof typeof REFUSALS): void {
  if (isApi(address)) sendJson(response, status, REFUSALS[status]);
  else send(response, status, 'text/plain', `${REFUSALS[status].message}\n`);
}

function sendJson(response: ServerResponse, status: number, value: unknown): void {
  send(response, status, 'application/json', JSON.stringify(value));
}

function send(response: ServerResponse, status: number, type: string, body: string): void {
  const headers = { ...SECURITY_HEADERS, 'Content-Type': `${type}; charset=utf-8`, 'Cache-Control': 'no-store' };
  response.writeHead(status, headers).end(body);
}
