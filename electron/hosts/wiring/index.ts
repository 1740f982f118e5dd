import { SECOND } from '#shared/time.ts';
import { openDataFolder } from '../../adapters/data-folder/index.ts';
import { createImportFiles } from '../../adapters/import-files/index.ts';
import { openSettingsFile } from '../../adapters/settings-file/index.ts';
import { isAlive, systemClock } from '../../adapters/system/index.ts';
import { createWorkspace } from '../../adapters/workspace/index.ts';
import { createEngine, type Engine } from '../../engine/index.ts';
import { createConnectFeature } from '../connect/index.ts';
import { openModelHost } from '../models/index.ts';
import { keyFile, type KeyStore } from './keys.ts';
import { locate, type Paths } from './paths.ts';

export type { KeyStore } from './keys.ts';

export interface HostOptions {
  env: NodeJS.ProcessEnv;
  lifetime: 'long' | 'short';
  keys?: KeyStore;
  sample?: boolean;
  /** How long a write waits for another process's, where the usual wait would be too long. */
  lockPatienceMs?: number;
}

export interface Host extends Pick<Engine, 'dispatch' | 'subscribe' | 'client' | 'close'> {
  paths: Paths;
}

/** The one place that wires the engine to the real world. */
export async function openHost({ env, lifetime, keys, sample = false, lockPatienceMs }: HostOptions): Promise<Host> {
  const paths = locate(env, sample);
  const dataFolder = openDataFolder(paths);
  const settings = openSettingsFile(paths.configFile);
  const models = await openModelHost({
    env,
    paths,
    settings,
    keys: keys ?? keyFile(paths.keyFile),
    log: dataFolder.log,
  });
  const engine = createEngine(
    {
      clock: systemClock,
      random: Math.random,
      settings,
      models,
      process: { pid: process.pid, lifetime, isAlive },
      log: dataFolder.log,
      workspace: createWorkspace(paths.scratchFolder),
      importFiles: createImportFiles(),
      dataFolder,
    },
    [models.feature, createConnectFeature(env)],
  );
  if (lockPatienceMs !== undefined) engine.ctx.store.db.pragma(`busy_timeout = ${lockPatienceMs}`);
  const ticker = setInterval(() => engine.tick(), SECOND);
  if (lifetime === 'long') engine.tick();
  return {
    ...engine,
    paths,
    async close() {
      clearInterval(ticker);
      await engine.close();
      await models.close();
    },
  };
}
