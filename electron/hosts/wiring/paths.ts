import { dirname, join } from 'node:path';
import { homeFolder, pathIn } from '../../adapters/system/home.ts';

export interface Paths {
  home: string;
  storeFile: string;
  configFile: string;
  keyFile: string;
  /** Only the desktop app can read it, through the system's keychain. */
  encryptedKeyFile: string;
  toolServersFile: string;
  modelsFolder: string;
  logsFolder: string;
  backupsFolder: string;
  scratchFolder: string;
}

/** The sample has a store and settings of its own, and shares the models and the key. */
export function locate(env: NodeJS.ProcessEnv, sample = false): Paths {
  const home = pathIn(env, 'REVERIE_HOME') ?? join(homeFolder(env), '.reverie');
  const usual = join(home, 'memory.db');
  const storeFile = sample ? join(home, 'sample', 'memory.db') : (pathIn(env, 'REVERIE_MEMORY_DB') ?? usual);
  // Another store may share its folder with anything, other stores included, so its files go under its own name.
  const own = sample || storeFile === usual ? dirname(storeFile) : `${storeFile}-files`;
  return {
    home,
    storeFile,
    configFile: join(dirname(storeFile), 'config.json'),
    keyFile: join(home, 'api-key'),
    encryptedKeyFile: join(home, 'key.encrypted'),
    toolServersFile: join(dirname(storeFile), 'tool-servers.json'),
    modelsFolder: pathIn(env, 'REVERIE_MODELS') ?? join(home, 'models'),
    logsFolder: join(home, 'logs'),
    backupsFolder: join(own, 'backups'),
    scratchFolder: join(own, 'scratch'),
  };
}
