import { cpSync } from 'node:fs';
import { loadavg } from 'node:os';
import { dirname } from 'node:path';
import { _electron, chromium, type Page } from '@playwright/test';
import { launchApp } from '../../../e2e/support/app.ts';
import { openDriver } from '../../../e2e/support/driver.ts';
import { largeStore } from './stores/index.ts';

const BLOCKS = 100_000;
const TARGET = { firstPictureMs: 1000, framesPerSecond: 30 };
const PAN = { frames: 180, radius: 120 };

// These run in the page, whose globals this project's types do not know.

/** From the click on "Graph" to the frame after the one in which the labels are first drawn. */
const OPEN_GRAPH = `(async () => {
  const frame = () => new Promise(requestAnimationFrame);
  const startedAt = performance.now();
  document.querySelector('a[href="/graph"]').click();
  while (!(document.querySelector('[role=application] > div')?._cyreg?.cy.renderer().redrawCount > 0)) await frame();
  await frame();
  return performance.now() - startedAt;
})()`;

/** Drags the canvas round in a circle, a step in each frame. */
const PAN_AROUND = `(async () => {
  const canvas = document.querySelector('[role=application] > div canvas');
  const { left, top } = canvas.getBoundingClientRect();
  const send = (type, x, y) =>
    canvas.dispatchEvent(new MouseEvent(type, { bubbles: true, buttons: 1, clientX: left + 4 + x, clientY: top + 4 + y }));
  const { cy } = canvas.parentElement.parentElement._cyreg;
  let pans = 0;
  cy.on('pan', () => pans++);
  send('mousedown', 0, 0);
  const startedAt = performance.now();
  for (let frame = 1; frame <= ${PAN.frames}; frame++) {
    send('mousemove', ${PAN.radius} * (1 - Math.cos(frame / 10)), ${PAN.radius} * Math.abs(Math.sin(frame / 10)));
    await new Promise(requestAnimationFrame);
  }
  const seconds = (performance.now() - startedAt) / 1000;
  send('mouseup', 0, 0);
  return { framesPerSecond: Math.min(pans, ${PAN.frames}) / seconds, nodes: cy.nodes().length, links: cy.edges().length };
})()`;

function verdict(met: boolean, target: number): string {
  return `(target ${target}: ${met ? 'met' : 'MISSED'})`;
}

async function reportFirstPicture(page: Page, when: string): Promise<void> {
  await page.getByRole('navigation', { name: 'Views' }).waitFor();
  await page.waitForTimeout(2000);
  const ms = await page.evaluate<number>(OPEN_GRAPH);
  console.log(
    `  first picture, ${when}: ${ms.toFixed(0)} ms ${verdict(ms <= TARGET.firstPictureMs, TARGET.firstPictureMs)}`,
  );
  // Time for the places to be saved.
  await page.waitForTimeout(2000);
}

const store = await largeStore(BLOCKS);
const driver = await openDriver({ chromium, _electron });
try {
  const app = await launchApp(driver, {
    settings: { capture: 'manual' },
    seed: ({ storeFile }) => cpSync(store, dirname(storeFile), { recursive: true, force: false }),
  });
  try {
    console.log(
      `The graph on ${BLOCKS.toLocaleString('en')} blocks (${driver.kind}, load average ${loadavg()[0]?.toFixed(1) ?? '?'})`,
    );
    await reportFirstPicture(app.page, 'laid out from nothing');
    await app.restart();
    await reportFirstPicture(app.page, 'from saved places, after a restart');
    const { framesPerSecond, nodes, links } =
      await app.page.evaluate<Record<'framesPerSecond' | 'nodes' | 'links', number>>(PAN_AROUND);
    const met = framesPerSecond >= TARGET.framesPerSecond;
    console.log(
      `  panning ${nodes} nodes and ${links} links: ${framesPerSecond.toFixed(0)} frames a second ${verdict(met, TARGET.framesPerSecond)}`,
    );
  } finally {
    await app.close();
  }
} finally {
  await driver.close();
}
