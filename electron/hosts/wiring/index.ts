import { SECOND } from '#shared/time.ts';
import { sampleOfMessages, THE_USER } from '../../engine/data/index.ts';
import { createEngine, type Engine } from '../../engine/index.ts';
import { createConnectFeature } from '../connect/index.ts';
import { openModelHost } from '../models/index.ts';
import { readAttachmentInWorker } from '../worker/attachment.ts';
import { maintenanceInWorker } from '../worker/maintenance.ts';
import { importFilesInWorker } from '../worker/reading.ts';
import { type KeyStore, keysInFiles } from './keys.ts';
import { locate, type Paths } from './paths.ts';
import { localPorts } from './ports.ts';

export type { KeyStore } from './keys.ts';

export interface HostOptions {
  env: NodeJS.ProcessEnv;
  lifetime: 'long' | 'short';
  keys?: KeyStore;
  sample?: boolean;
  /** How long a write waits for another process's, where the usual wait would be too long. */
  lockPatienceMs?: number;
  /** Long work gets a thread of its own in a short-lived host too, so that Ctrl-C is heard. */
  workApart?: boolean;
}

export interface Host extends Pick<Engine, 'dispatch' | 'subscribe' | 'client' | 'close'> {
  paths: Paths;
}

/** The one place that wires the engine to the real world. */
export async function openHost(options: HostOptions): Promise<Host> {
  const { env, lifetime, keys, sample = false, lockPatienceMs, workApart = false } = options;
  const story = sample ? await import('../sample/index.ts') : null;
  await story?.prepareSample(env);
  const paths = locate(env, sample);
  const ports = {
    ...localPorts(paths, lifetime, env),
    importFiles: importFilesInWorker(env),
    readAttachment: readAttachmentInWorker,
  };
  const models = await openModelHost({
    env,
    paths,
    settings: ports.settings,
    keys: keys ?? keysInFiles(paths),
    log: ports.log,
    sampleMessages: (ctx) => sampleOfMessages(ctx, THE_USER),
  });
  const engine = createEngine(
    { ...ports, models, ...((lifetime === 'long' || workApart) && { maintenance: maintenanceInWorker(paths) }) },
    [models.feature, createConnectFeature(env)],
    { lockPatienceMs },
  );

  const ticker = setInterval(() => engine.tick(), SECOND);
  if (lifetime === 'long') engine.tick();
  return {
    ...(story?.noticingUse(engine, paths.storeFile) ?? engine),
    paths,
    async close() {
      clearInterval(ticker);
      await engine.close();
      await models.close();
    },
  };
}
