import { existsSync } from 'node:fs';
import { mkdir, realpath, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ReverieError } from '#shared/errors.ts';
import type { ScratchFolder, Workspace } from '../../engine/ports/workspace.ts';
import { withHome } from '../system/home.ts';
import { openFolder, walk } from './folder.ts';
import { assertPlainName } from './names.ts';

function openScratch(root: string): ScratchFolder {
  const folder = openFolder(root);
  return {
    read: (path) => folder.read(path),
    bytes: (path) => folder.bytes(path),
    list: async (path) => (existsSync(root) ? folder.list(path) : []),
    search: async (phrase, signal) => (existsSync(root) ? folder.search(phrase, signal) : []),
    async write(name, content) {
      assertPlainName(name);
      await mkdir(root, { recursive: true, mode: 0o700 });
      // Removed first and made anew, so that a link in its place is never written through.
      await rm(join(root, name), { force: true });
      await writeFile(join(root, name), content, { flag: 'wx', mode: 0o600 });
    },
    async files() {
      if (!existsSync(root)) return [];
      return Array.fromAsync(walk(root), async (name) => ({
        name,
        path: join(root, name),
        bytes: (await stat(join(root, name))).size,
      }));
    },
    remove: () => rm(root, { recursive: true, force: true }),
  };
}

export function createWorkspace(scratchFolder: string): Workspace {
  return {
    async locate(path) {
      const full = withHome(path);
      if (!existsSync(full) || !(await stat(full)).isDirectory())
        throw new ReverieError('not-found', `There is no folder ${path}.`);
      return realpath(full);
    },
    attached: openFolder,
    scratch: (threadId) => openScratch(join(scratchFolder, encodeURIComponent(threadId).replaceAll('.', '%2E'))),
  };
}
