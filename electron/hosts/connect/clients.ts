import { join } from 'node:path';
import type { ClientName } from '#shared/api/connect.ts';
import { homeFolder, pathIn } from '../../adapters/system/home.ts';
import { type Edit, editHooks, editJsonServers, editTomlServers } from './edits.ts';

interface ClientSettings {
  files(env: NodeJS.ProcessEnv): [file: string, edit: Edit][];
}

function applicationData(env: NodeJS.ProcessEnv): string {
  if (process.platform === 'darwin') return join(homeFolder(env), 'Library', 'Application Support');
  if (process.platform === 'win32') return pathIn(env, 'APPDATA') ?? join(homeFolder(env), 'AppData', 'Roaming');
  return pathIn(env, 'XDG_CONFIG_HOME') ?? join(homeFolder(env), '.config');
}

export const CLIENTS: Record<ClientName, ClientSettings> = {
  'claude-code': {
    files(env) {
      const moved = pathIn(env, 'CLAUDE_CONFIG_DIR');
      return [
        [join(moved ?? homeFolder(env), '.claude.json'), editJsonServers],
        [join(moved ?? join(homeFolder(env), '.claude'), 'settings.json'), editHooks],
      ];
    },
  },
  'claude-desktop': {
    files: (env) => [[join(applicationData(env), 'Claude', 'claude_desktop_config.json'), editJsonServers]],
  },
  cursor: { files: (env) => [[join(homeFolder(env), '.cursor', 'mcp.json'), editJsonServers]] },
  codex: {
    files(env) {
      const folder = pathIn(env, 'CODEX_HOME') ?? join(homeFolder(env), '.codex');
      return [
        [join(folder, 'config.toml'), editTomlServers],
        [join(folder, 'hooks.json'), editHooks],
      ];
    },
  },
};
