import { dirname, join } from 'node:path';
import { rendererFolder } from '../transport/renderer-files.ts';
import { locate } from '../wiring/paths.ts';
import { openStores } from '../worker/stores.ts';
import { superviseEngine } from '../worker/supervisor.ts';
import { loadToken } from './access.ts';
import { serve, type Serving } from './server.ts';

/** All of `reverie serve`: the engine in its thread, and the server in front of it. */
export async function startServing(
  env: NodeJS.ProcessEnv,
  options: { port?: number; sample: boolean },
): Promise<Serving> {
  const { home, scratchFolder } = locate(env);
  const renderer = rendererFolder(env);
  const stores = await openStores((sample) => superviseEngine({ env, sample }), options.sample);
  try {
    const serving = await serve({
      stores,
      port: options.port,
      token: loadToken(join(home, 'serve-token')),
      rendererFolder: renderer,
      uploadsFolder: join(dirname(scratchFolder), 'uploads'),
    });
    return { url: serving.url, close: () => serving.close().then(() => stores.close()) };
  } catch (error) {
    await stores.close();
    throw error;
  }
}
