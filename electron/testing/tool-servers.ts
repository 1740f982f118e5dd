import { join } from 'node:path';

const PACKAGES = join(import.meta.dirname, '../../node_modules/@modelcontextprotocol');

/** Each is run by `process.execPath`. */
export const SERVER_SCRIPTS = {
  filesystem: join(PACKAGES, 'server-filesystem/dist/index.js'),
  everything: join(PACKAGES, 'server-everything/dist/index.js'),
  unruly: join(import.meta.dirname, 'unruly-server.ts'),
} as const;
