import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import type { Repositories, Repository } from '../../engine/ports/client-files.ts';
import { systemCode } from '../system/index.ts';

// Git's own files are read, as gitrepository-layout describes them: git may not be installed, and a hook has no time to start it.

const ORIGIN = /^\s*\[remote "origin"\][^[]*?^\s*url\s*=\s*(\S+)/m;

function textOf(file: string): string | null {
  try {
    return readFileSync(file, 'utf8').trim();
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'EISDIR', 'EACCES', 'EPERM'].includes(systemCode(error) ?? '')) return null;
    throw error;
  }
}

/** `git@host:a/b.git` and `https://name:token@host/a/b` are one remote. */
function remoteIn(gitFolder: string): string | null {
  const url = ORIGIN.exec(textOf(join(gitFolder, 'config')) ?? '')?.[1];
  return url?.replace(/^(\w+:\/\/)?([^/]*@)?|(\.git)?\/?$/g, '').replace(':', '/') ?? null;
}

function repositoryAt(checkout: string): Repository | null {
  const dotGit = join(checkout, '.git');
  // In a worktree or a submodule it is a file that names the folder.
  const own = resolve(checkout, /^gitdir: (.+)/.exec(textOf(dotGit) ?? '')?.[1] ?? dotGit);
  if (!existsSync(join(own, 'HEAD'))) return null;
  const shared = textOf(join(own, 'commondir'));
  if (shared === null || !existsSync(resolve(own, shared))) return { root: checkout, checkout, remote: remoteIn(own) };
  const common = realpathSync.native(resolve(own, shared));
  return { root: basename(common).startsWith('.') ? dirname(common) : common, checkout, remote: remoteIn(common) };
}

export const gitRepositories: Repositories = {
  around(folder) {
    if (!isAbsolute(folder)) return null;
    let at = resolve(folder);
    while (!existsSync(at) && at !== dirname(at)) at = dirname(at);
    if (at === dirname(at)) return null;
    // A repository of dotfiles in the home folder would make one project of everything below it.
    const home = existsSync(homedir()) ? realpathSync.native(homedir()) : null;
    for (at = realpathSync.native(at); at !== home && at !== dirname(at); at = dirname(at)) {
      const found = repositoryAt(at);
      if (found) return found;
    }
    return null;
  },
};
