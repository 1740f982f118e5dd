import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { BrowserType, Electron, Page } from '@playwright/test';
import { z } from 'zod';
import { runnableElectron } from '../../electron/hosts/desktop/binary.ts';
import { findChromium } from '../../electron/tooling/checks/chromium.ts';
import { ROOT } from '../../electron/tooling/launcher/places.js';
import { spawnCli } from './cli.ts';

export interface Start {
  env: Record<string, string>;
  sample: boolean;
  /** The run that this one follows. In a browser, its tab and its port are used again. */
  after?: Running;
}

/** One run of the app's process. */
export interface Running {
  page: Page;
  /** Where its first view is. */
  url: string;
  stop(signal: 'SIGTERM' | 'SIGKILL'): Promise<void>;
}

export interface Driver {
  kind: 'desktop' | 'browser';
  start(options: Start): Promise<Running>;
  close(): Promise<void>;
}

const VIEWPORT = { width: 1280, height: 800 };

/** Electron where it can run, and otherwise Chromium against `reverie serve`. */
export async function openDriver(playwright: { chromium: BrowserType; _electron: Electron }): Promise<Driver> {
  const binary = runnableElectron(process.env);
  return binary === null ? browserDriver(playwright.chromium) : desktopDriver(playwright._electron, binary);
}

async function browserDriver(chromium: BrowserType): Promise<Driver> {
  const browser = await chromium.launch({ executablePath: findChromium(), args: ['--disable-gpu', '--disable-quic'] });
  async function newPage(): Promise<Page> {
    const context = await browser.newContext({
      viewport: VIEWPORT,
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    return context.newPage();
  }

  return {
    kind: 'browser',
    async start({ env, sample, after }) {
      const port = after ? new URL(after.url).port : '0';
      const server = spawnCli(['serve', '--json', '--no-open', '--port', port, ...(sample ? ['--sample'] : [])], env);
      server.stderr.pipe(process.stderr, { end: false });
      const [url, page] = await Promise.all([readUrl(server.stdout), after?.page ?? newPage()]);
      return { page, url, stop: (signal) => stop(server, signal) };
    },
    close: () => browser.close(),
  };
}

function desktopDriver(electron: Electron, executablePath: string): Driver {
  return {
    kind: 'desktop',
    async start({ env, sample }) {
      // The switches keep a test out of the keychain of whoever runs it.
      const args = [ROOT, '--use-mock-keychain', '--password-store=basic', ...(sample ? ['--sample'] : [])];
      const app = await electron.launch({ executablePath, args, env });
      const child = app.process();
      const pid = await app.evaluate(() => process.pid);
      const page = await app.firstWindow();
      await page.waitForURL((address) => address.protocol === 'app:');
      await page.setViewportSize(VIEWPORT);
      return {
        page,
        url: new URL('/', page.url()).href,
        async stop(signal) {
          if (child.exitCode !== null || child.signalCode !== null) return;
          // On Windows the child is only a shell around Electron.
          await Promise.all([once(child, 'exit'), signal === 'SIGKILL' ? process.kill(pid, signal) : app.close()]);
        },
      };
    },
    close: () => Promise.resolve(),
  };
}

async function readUrl(output: NodeJS.ReadableStream): Promise<string> {
  for await (const line of createInterface({ input: output })) {
    return z.object({ url: z.url() }).parse(JSON.parse(line)).url;
  }
  throw new Error('`reverie serve` ended before it printed its address.');
}

async function stop(child: ChildProcess, signal: NodeJS.Signals): Promise<void> {
  if (child.kill(signal)) await once(child, 'exit');
}
