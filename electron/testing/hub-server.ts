import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { basename } from 'node:path';

/** The range with which a client asks for a file's size. */
export const SIZE_PROBE = 'bytes=0-0';

type Mischief = (response: ServerResponse, bytes: Buffer) => void;

export interface FakeHub {
  endpoint: string;
  /** By file name. Any other is refused with 403. */
  files: Map<string, Buffer>;
  /** Each takes the place of one answer from the CDN, other than to `SIZE_PROBE`. */
  mischief: Mischief[];
  requests: { to: 'hub' | 'cdn'; range: string | undefined; authorization: string | undefined }[];
  close: () => void;
}

/** A model hub on loopback that, like Hugging Face, gives the checksum and redirects to a CDN on another origin. */
export async function openFakeHub(files: Record<string, Buffer> = {}): Promise<FakeHub> {
  const servers: Server[] = [];
  const close = (): void => {
    for (const server of servers) server.close().closeAllConnections();
  };
  const hub: FakeHub = { endpoint: '', files: new Map(Object.entries(files)), mischief: [], requests: [], close };
  const lookUp = (to: 'hub' | 'cdn', { url = '', headers }: IncomingMessage): Buffer | undefined => {
    hub.requests.push({ to, range: headers.range, authorization: headers.authorization });
    return hub.files.get(basename(url));
  };
  const cdn = await listen(servers, (request, response) => {
    const bytes = lookUp('cdn', request) ?? Buffer.alloc(0);
    const mischief = request.headers.range === SIZE_PROBE ? undefined : hub.mischief.shift();
    const [, from, to] = /(\d+)-(\d+)/.exec(request.headers.range ?? '') ?? [];
    if (mischief) mischief(response, bytes);
    // A CDN's tag may look like a SHA-256 and not be the file's, and a mirror may leave it off a range.
    else if (from === undefined) response.writeHead(200, { etag: `"${'c'.repeat(64)}"` }).end(bytes);
    else {
      response.writeHead(206, { 'content-range': `bytes ${from}-${Number(to)}/${bytes.length}` });
      response.end(bytes.subarray(Number(from), Number(to) + 1));
    }
  });
  hub.endpoint = await listen(servers, (request, response) => {
    const bytes = lookUp('hub', request);
    if (bytes) {
      const etag = `"${createHash('sha256').update(bytes).digest('hex')}"`;
      response.writeHead(302, { location: `${cdn}${request.url ?? ''}`, 'x-linked-etag': etag }).end();
    } else response.writeHead(403).end();
  });
  return hub;
}

/** Sends half of the file, then nothing more. */
export const stallHalfway: Mischief = (response, bytes) => {
  response.writeHead(200, { 'content-length': bytes.length }).write(bytes.subarray(0, bytes.length >> 1));
};

async function listen(
  servers: Server[],
  answer: (request: IncomingMessage, response: ServerResponse) => void,
): Promise<string> {
  const server = createServer(answer).listen(0, '127.0.0.1');
  await once(server, 'listening');
  servers.push(server);
  const address = server.address();
  if (address === null || typeof address === 'string') throw new Error('The fake hub has no port');
  return `http://127.0.0.1:${address.port}`;
}
