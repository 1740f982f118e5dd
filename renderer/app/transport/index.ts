import type { Client } from '#shared/api/index.ts';
import type { Platform } from '#shared/platform.ts';
import type { Bridge } from '#shared/protocol.ts';
import { connectBrowser } from './browser.ts';
import { connectDesktop } from './desktop.ts';

declare global {
  interface Window {
    reverie?: Bridge;
  }
}

/** Call it once, before the router reads the address. Calls may be made at once. */
export function connect(): { client: Client; platform: Platform } {
  return window.reverie ? connectDesktop(window.reverie) : connectBrowser();
}
