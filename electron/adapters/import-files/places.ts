import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { UsualFolder } from '#shared/api/imports.ts';
import { homeFolder, pathIn, withHome } from '../system/home.ts';
import { systemCode } from '../system/index.ts';

/** No shell has seen a path that was typed into the window, or put in quotes. */
export function fullPath(typed: string, env: NodeJS.ProcessEnv = process.env): string {
  return resolve(withHome(typed, homeFolder(env)));
}

export function kindAt(path: string): 'file' | 'folder' | null {
  try {
    return statSync(path).isDirectory() ? 'folder' : 'file';
  } catch (error) {
    const code = systemCode(error);
    if (code === undefined) throw error;
    // Any other failure is of something that is there: an archive on the way, or a folder that is closed to us.
    return code === 'ENOENT' ? null : 'file';
  }
}

export function usualFolders(env: NodeJS.ProcessEnv): UsualFolder[] {
  const home = homeFolder(env);
  return [
    { app: 'Claude Code', path: join(pathIn(env, 'CLAUDE_CONFIG_DIR') ?? join(home, '.claude'), 'projects') },
    { app: 'Codex', path: join(pathIn(env, 'CODEX_HOME') ?? join(home, '.codex'), 'sessions') },
    { app: 'Gemini CLI', path: join(home, '.gemini', 'tmp') },
    { app: 'Cursor', path: join(home, '.cursor', 'projects') },
    { app: 'LM Studio', path: join(home, '.lmstudio', 'conversations') },
    { app: 'LM Studio', path: join(home, '.cache', 'lm-studio', 'conversations') },
  ].filter(({ path }) => kindAt(path) === 'folder');
}
