// Opens the map on a generated store and drags it. By then the graph's code has been preloaded, as after any start.
import { cpSync } from 'node:fs';
import { loadavg } from 'node:os';
import { dirname } from 'node:path';
import { _electron, chromium, type Page } from '@playwright/test';
import { launchApp } from '../../../e2e/support/app.ts';
import { openDriver } from '../../../e2e/support/driver.ts';
import { insertEdge } from '../../engine/memory/index.ts';
import { openRig } from '../../testing/rig.ts';
import { sqlOn } from '../../testing/sql.ts';
import { runInPage } from './in-page.ts';
import { VERDICT } from './stores/fill.ts';
import { largeStore } from './stores/index.ts';

const BLOCKS = 100_000;
const TARGET = { firstPictureMs: 1000, framesPerSecond: 30 };
const PAN = { frames: 120, radius: 120 };
/** For start-up work to end, and for places to be saved. */
const SETTLE_MS = 3000;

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
  return { rate: Math.min(pans, ${PAN.frames}) / seconds, nodes: cy.nodes().length, links: cy.edges().length };
})()`;

function verdict(met: boolean, target: number): string {
  return `(target ${target}: ${met ? 'met' : 'MISSED'})`;
}

async function reportFirstPicture(page: Page, when: string): Promise<void> {
  await page.getByRole('navigation', { name: 'Views' }).waitFor();
  await page.waitForTimeout(SETTLE_MS);
  const [ms, busyMs] = await runInPage<number>(page, OPEN_GRAPH);
  const met = verdict(ms <= TARGET.firstPictureMs, TARGET.firstPictureMs);
  console.log(`  first picture, ${when}: ${ms.toFixed(0)} ms ${met}; main thread ${busyMs.toFixed(0)} ms`);
  await page.waitForTimeout(SETTLE_MS);
}

async function reportPanning(page: Page): Promise<void> {
  const [{ rate, nodes, links }, busyMs] = await runInPage<Record<'rate' | 'nodes' | 'links', number>>(
    page,
    PAN_AROUND,
  );
  const met = verdict(rate >= TARGET.framesPerSecond, TARGET.framesPerSecond);
  const busy = `main thread ${(busyMs / PAN.frames).toFixed(1)} ms a frame`;
  console.log(`  panning ${nodes} nodes and ${links} links: ${rate.toFixed(0)} frames a second ${met}; ${busy}`);
}

/** A copy with nothing left to consolidate, and with two more edges from each memory, most of them across the map. */
async function prepare(store: string, home: string): Promise<void> {
  cpSync(store, home, { recursive: true, force: false });
  const rig = openRig({ home, lifetime: 'short' });
  const { ctx } = rig;
  const ids = sqlOn(ctx).column<string>(`SELECT id FROM memory_block WHERE level = 'knowledge' ORDER BY seq`);
  ctx.store.transaction(() => {
    sqlOn(ctx).run(
      'INSERT OR REPLACE INTO consolidation (threadId, treeEnd, extractedEnd) SELECT id, nextPosition, nextPosition FROM thread',
    );
    ids.forEach((fromId, index) => {
      for (const toId of ids.slice(index + 1, index + 3))
        insertEdge(ctx, { fromId, toId, type: 'supports', state: 'approved', reason: null, verdictId: VERDICT });
    });
  });
  await rig.close();
}

const store = await largeStore(BLOCKS);
const driver = await openDriver({ chromium, _electron });
try {
  const app = await launchApp(driver, {
    settings: { capture: 'manual' },
    seed: ({ storeFile }) => prepare(store, dirname(storeFile)),
  });
  try {
    console.log(
      `The graph on ${BLOCKS.toLocaleString('en')} blocks (${driver.kind}, load average ${loadavg()[0]?.toFixed(1) ?? '?'})`,
    );
    await reportFirstPicture(app.page, 'laid out from nothing');
    await app.restart();
    await reportFirstPicture(app.page, 'from saved places, after a restart');
    await reportPanning(app.page);
  } finally {
    await app.close();
  }
} finally {
  await driver.close();
}
