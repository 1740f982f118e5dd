import { protocol } from 'electron';
import { readRendererFile } from '../hosts/transport/renderer-files.ts';

const SCHEME = 'app';
const HOST = 'reverie';

/** The window's own address. A page at file:// could read any file on the disk. */
export const START_PAGE = `${SCHEME}://${HOST}/`;

export function isOwnAddress(address: string): boolean {
  const url = URL.parse(address);
  return url?.protocol === `${SCHEME}:` && url.host === HOST;
}

export function declareScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true, codeCache: true } },
  ]);
}

export function serveRenderer(folder: string): void {
  protocol.handle(SCHEME, async ({ url }) => {
    const file = isOwnAddress(url) ? await readRendererFile(folder, new URL(url).pathname) : null;
    return file ? new Response(file.body, { headers: file.headers }) : new Response(null, { status: 404 });
  });
}
