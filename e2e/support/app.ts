import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Page } from '@playwright/test';
import type { Client } from '#shared/api/index.ts';
import type { Settings } from '#shared/settings.ts';
import { connectSocket, type SocketClient } from '../../electron/hosts/socket/connect.ts';
import { locate } from '../../electron/hosts/wiring/paths.ts';
import { type FakeAnthropic, startFakeAnthropic } from '../../electron/testing/fake-anthropic/index.ts';
import { cleanEnv } from '../../electron/tooling/checks/clean-env.ts';
import { type CliResult, runCli } from './cli.ts';
import type { Driver } from './driver.ts';

/** Where an app lives. All of it is scratch, and is removed when the app is closed. */
interface Place {
  /** `HOME`, and a good place for a test's own files. */
  home: string;
  storeFile: string;
  env: Record<string, string>;
  /** Runs `reverie` on this store. */
  cli: (...args: string[]) => Promise<CliResult>;
}

export interface AppOptions {
  env?: Record<string, string>;
  /** Written to config.json. `welcomed` is true unless it is given here. */
  settings?: Partial<Settings>;
  /** Gives the app the fake API's address and key, so that Claude is its brain. */
  claude?: boolean;
  /** Embeds with the real `light` model. Without it, recall is lexical. */
  light?: boolean;
  sample?: boolean;
  /** Runs before the first start. */
  seed?: (place: Place) => unknown;
}

export interface App extends Place {
  kind: Driver['kind'];
  /** Another page after a restart, so do not keep it across one. */
  readonly page: Page;
  /** The user's own store, over the socket. */
  client: Client;
  /** It always runs, but the app knows of it only with `claude`. */
  fake: FakeAnthropic;
  pageErrors: string[];
  goto(path: string): Promise<void>;
  /** As a power cut would. */
  kill(): Promise<void>;
  /** Kills the app if it runs, starts it again and shows its first view. With `reload` false, a tab is left to itself. */
  restart(options?: { reload?: boolean }): Promise<void>;
  close(): Promise<void>;
}

export async function launchApp(driver: Driver, options: AppOptions = {}): Promise<App> {
  const fake = await startFakeAnthropic();
  const place = await preparePlace(options, fake);
  const start = { env: place.env, sample: options.sample ?? false };
  const pageErrors: string[] = [];
  const noteError = (error: Error): void => void pageErrors.push(error.stack ?? error.message);

  let running = await driver.start(start);
  let socket = await connectSocket(place.storeFile, 'user');
  await running.page.on('pageerror', noteError).goto(running.url);

  function connected(): SocketClient {
    if (socket === null) throw new Error('The app has no socket: it was killed, or started in the sample.');
    return socket;
  }

  async function stop(signal: 'SIGTERM' | 'SIGKILL'): Promise<void> {
    await socket?.close();
    socket = null;
    await running.stop(signal);
  }

  return {
    ...place,
    kind: driver.kind,
    get page() {
      return running.page;
    },
    client: {
      call: (name, input, signal) => connected().call(name, input, signal),
      subscribe: (listener) => connected().subscribe(listener),
    },
    fake,
    pageErrors,
    async goto(path) {
      await running.page.goto(new URL(path, running.url).href);
    },
    kill: () => stop('SIGKILL'),
    async restart({ reload = true } = {}) {
      await stop('SIGKILL');
      running = await driver.start({ ...start, after: running });
      socket = await connectSocket(place.storeFile, 'user');
      running.page.off('pageerror', noteError).on('pageerror', noteError);
      if (reload) await running.page.goto(running.url);
    },
    async close() {
      await stop('SIGTERM');
      await running.page.context().close();
      await fake.close();
      rmSync(place.home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

async function preparePlace(options: AppOptions, fake: FakeAnthropic): Promise<Place> {
  const home = mkdtempSync(join(tmpdir(), 'reverie-e2e-'));
  const env = {
    ...cleanEnv(home),
    REVERIE_HOME: join(home, '.reverie'),
    ...(options.claude && { ANTHROPIC_BASE_URL: fake.baseUrl, ANTHROPIC_API_KEY: fake.apiKey }),
    ...(options.light && { REVERIE_MODELS: await folderWithLight() }),
    ...options.env,
  };
  const { storeFile, configFile } = locate(env);
  const settings = {
    welcomed: true,
    modelTitles: false,
    ...(options.light && { embeddingModel: 'light' }),
    ...options.settings,
  };
  mkdirSync(dirname(configFile), { recursive: true });
  writeFileSync(configFile, JSON.stringify(settings));

  const place: Place = { home, storeFile, env, cli: (...args) => runCli(args, env) };
  await options.seed?.(place);
  return place;
}

async function folderWithLight(): Promise<string> {
  const { lightModelFile, testModelsFolder } = await import('../../electron/testing/models.ts');
  await lightModelFile();
  return testModelsFolder();
}
