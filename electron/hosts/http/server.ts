import { once } from 'node:events';
import { createServer, type Server, STATUS_CODES } from 'node:http';
import { type WebSocket, WebSocketServer } from 'ws';
import { ReverieError } from '#shared/errors.ts';
import { LIMITS } from '#shared/limits.ts';
import { asClient, type Endpoint, ROUTES } from '#shared/protocol.ts';
import { openSession } from '#shared/session.ts';
import { systemCode } from '../../adapters/system/index.ts';
import type { Stores } from '../worker/stores.ts';
import { addressOf, refusalOf, route, type Site } from './routes.ts';
import { openUploads } from './uploads.ts';

export interface ServeOptions {
  stores: Stores;
  token: string;
  /** With none, the usual port, or any free one if that is taken. */
  port?: number;
  rendererFolder: string;
  uploadsFolder: string;
}

export interface Serving {
  /** With the token. */
  url: string;
  close(): Promise<void>;
}

const LOOPBACK = '127.0.0.1';
const USUAL_PORT = 7383;
const ANY_PORT = 0;

/** Shows the renderer to a browser on this machine, and carries its calls over a WebSocket. */
export async function serve({ stores, token, port, rendererFolder, uploadsFolder }: ServeOptions): Promise<Serving> {
  const pages = new WebSocketServer({ noServer: true, maxPayload: LIMITS.requestBytes });
  const dropPages = (): void => pages.clients.forEach((page) => page.terminate());
  const site: Site = {
    token,
    rendererFolder,
    uploads: openUploads(uploadsFolder, () => filesToResume(stores)),
    inSample: () => stores.inSample(),
    async setSample(on) {
      await stores.setSample(on);
      dropPages();
    },
  };

  // The default limit on a request's time would cut off a large upload through a slow tunnel.
  const server = createServer({ requestTimeout: 0 }, (request, response) => void route(site, request, response));
  server.on('upgrade', (request, socket, head) => {
    const refusal = refusalOf(request, token) ?? (addressOf(request).pathname === ROUTES.socket ? null : 404);
    socket.on('error', () => socket.destroy());
    if (refusal === null) pages.handleUpgrade(request, socket, head, (page) => answer(stores.shown(), page));
    else socket.end(`HTTP/1.1 ${refusal} ${STATUS_CODES[refusal] ?? ''}\r\n\r\n`, () => socket.destroy());
  });

  const bound =
    port === undefined
      ? ((await listen(server, USUAL_PORT)) ?? (await listen(server, ANY_PORT)))
      : await listen(server, port);
  if (bound === null) {
    await site.uploads.close();
    throw new ReverieError(
      'unavailable',
      `Port ${port ?? USUAL_PORT} is in use or not allowed. Choose another with --port.`,
    );
  }

  return {
    url: `http://${LOOPBACK}:${bound}/?token=${token}`,
    async close() {
      const closed = once(server.close(), 'close');
      dropPages();
      server.closeAllConnections();
      await closed;
      await site.uploads.close();
    },
  };
}

/** Null while the user's own store cannot be asked. */
async function filesToResume(stores: Stores): Promise<string[] | null> {
  if (stores.inSample()) return null;
  try {
    const { imports } = await asClient(stores.shown()).call('imports.list', {});
    return imports.flatMap(({ state, paths }) => (state === 'done' ? [] : paths));
  } catch (error) {
    if (error instanceof ReverieError) return null;
    throw error;
  }
}

/** The port that was bound, or null when it cannot be had. */
async function listen(server: Server, port: number): Promise<number | null> {
  try {
    await once(server.listen(port, LOOPBACK), 'listening');
  } catch (error) {
    if (['EADDRINUSE', 'EACCES'].includes(systemCode(error) ?? '')) return null;
    throw error;
  }
  const address = server.address();
  return typeof address === 'object' ? (address?.port ?? null) : null;
}

/** Calls outlive their page, so that a reload does not end an import. */
function answer(engine: Endpoint, page: WebSocket): void {
  const session = openSession(engine, (line) => page.send(line));
  page.on('message', (data) => {
    if (!session.receive(Buffer.isBuffer(data) && data.toString())) page.terminate();
  });
  page.on('error', () => page.terminate());
  page.on('close', () => session.close());
}
