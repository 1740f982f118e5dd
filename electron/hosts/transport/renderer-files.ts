import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, extname, join, resolve, sep } from 'node:path';
import { ReverieError } from '#shared/errors.ts';
import { systemCode } from '../../adapters/system/index.ts';

export interface RendererFile {
  body: Uint8Array<ArrayBuffer>;
  headers: Record<string, string>;
}

const MEDIA_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
};

/** Nothing is loaded from, or sent to, anywhere else. */
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // Cytoscape and the dialogs add style elements. With no outside source allowed, a style can leak nothing.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "font-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

export const SECURITY_HEADERS = {
  'Content-Security-Policy': CONTENT_SECURITY_POLICY,
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
};

/** The folder with package.json, whether this runs from source, from the bundle or from inside app.asar. */
export function packageRoot(from = import.meta.dirname): string {
  return existsSync(join(from, 'package.json')) || from === dirname(from) ? from : packageRoot(dirname(from));
}

/** `REVERIE_RENDERER` names another build of the window, such as one made by `vite build --outDir`. */
export function rendererFolder(env: NodeJS.ProcessEnv): string {
  const folder = resolve(env.REVERIE_RENDERER ?? join(packageRoot(), 'dist', 'renderer'));
  if (existsSync(join(folder, 'index.html'))) return folder;
  throw new ReverieError('unavailable', `There is no built window in ${folder}. Run \`npm run build\`.`);
}

/** An asset by its path, or the page itself for a path that is one of its views. Null for an asset that is not there. */
export async function readRendererFile(folder: string, pathname: string): Promise<RendererFile | null> {
  const isAsset = pathname.startsWith('/assets/') || /^\/[^/]+\.\w+$/.test(pathname);
  const file = join(folder, isAsset ? pathname : 'index.html');
  if (!file.startsWith(folder + sep)) return null;

  try {
    const headers = {
      ...SECURITY_HEADERS,
      'Content-Type': MEDIA_TYPES[extname(file)] ?? 'application/octet-stream',
      // Vite names what it puts in assets by its content.
      'Cache-Control': pathname.startsWith('/assets/') ? 'private, max-age=31536000, immutable' : 'no-store',
    };
    return { body: await readFile(file), headers };
  } catch (error) {
    if (['ENOENT', 'EISDIR', 'ENOTDIR', 'ENAMETOOLONG'].includes(systemCode(error) ?? '')) return null;
    throw error;
  }
}
