import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findOnPath } from '../launcher/places.js';

const USUAL_PLACES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  join(process.env.PROGRAMFILES ?? '/', 'Google/Chrome/Application/chrome.exe'),
];

export function findChromium(): string | undefined {
  return (
    process.env.REVERIE_CHROMIUM ??
    findOnPath('chromium', 'chromium-browser', 'google-chrome', 'chrome') ??
    USUAL_PLACES.find((file) => existsSync(file))
  );
}

/** Installs Debian's Chromium where there is none and we are root. False when there still is none. */
export function ensureChromium(): boolean {
  const apt = process.getuid?.() === 0 ? findOnPath('apt-get') : undefined;
  if (findChromium() === undefined && apt !== undefined) {
    console.log('Installing Chromium, once.');
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    for (const args of [['update'], ['install', '--yes', '--no-install-recommends', 'chromium', 'fonts-liberation']]) {
      spawnSync(apt, ['-qq', ...args], { env, stdio: ['ignore', 'ignore', 'inherit'] });
    }
  }
  return findChromium() !== undefined;
}
