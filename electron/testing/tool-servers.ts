import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

/** Each is run by `process.execPath`. */
export const SERVER_SCRIPTS = {
  filesystem: require.resolve('@modelcontextprotocol/server-filesystem/dist/index.js'),
  everything: require.resolve('@modelcontextprotocol/server-everything/dist/index.js'),
  unruly: require.resolve('./unruly-server.ts'),
} as const;
