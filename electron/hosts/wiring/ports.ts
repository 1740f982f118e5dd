import { readAttachment } from '../../adapters/attachments/index.ts';
import { openDataFolder } from '../../adapters/data-folder/index.ts';
import { openReceiptTray } from '../../adapters/data-folder/receipts.ts';
import { gitRepositories } from '../../adapters/git/index.ts';
import { createImportFiles } from '../../adapters/import-files/index.ts';
import { openToolServers } from '../../adapters/mcp-client/index.ts';
import { createSandbox } from '../../adapters/sandbox/index.ts';
import { openSettingsFile } from '../../adapters/settings-file/index.ts';
import { isAlive, systemClock } from '../../adapters/system/index.ts';
import { createWorkspace } from '../../adapters/workspace/index.ts';
import type { Ports } from '../../engine/ports/index.ts';
import type { Paths } from './paths.ts';

/** On Windows an app has all the variables that a terminal has. */
const LACKS_SHELL = 'electron' in process.versions && process.platform !== 'win32';

/** This machine, as the engine sees it: every port but the models. */
export function localPorts(paths: Paths, lifetime: 'long' | 'short', env = process.env): Omit<Ports, 'models'> {
  const dataFolder = openDataFolder(paths);
  return {
    clock: systemClock,
    random: Math.random,
    settings: openSettingsFile(paths.configFile),
    process: { pid: process.pid, lifetime, isAlive },
    log: dataFolder.log,
    workspace: createWorkspace(paths.scratchFolder),
    sandbox: createSandbox(),
    toolServers: openToolServers(paths.toolServersFile, { env, askShell: LACKS_SHELL }),
    importFiles: createImportFiles(),
    readAttachment,
    dataFolder,
    repositories: gitRepositories,
    receipts: openReceiptTray(paths.scratchFolder),
  };
}
