import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Page } from '@playwright/test';
import type { Core } from 'cytoscape';
import { DAY } from '#shared/time.ts';
import { creating, queued } from '../electron/testing/proposals.ts';
import { openRig } from '../electron/testing/rig.ts';
import { expect, expectAccessible, test } from './support/index.ts';

declare global {
  interface Element {
    /** Where Cytoscape keeps itself. */
    _cyreg?: { cy: Core };
  }
}

const [NAME, BEES, HONEY, RUNS, KNEE] = [
  'ltm_fact_001',
  'ltm_fact_002',
  'ltm_fact_003',
  'ltm_fact_004',
  'ltm_fact_005',
];

async function seed({ storeFile }: { storeFile: string }) {
  const rig = openRig({ home: dirname(storeFile), now: Date.now() - 10 * DAY, lifetime: 'short' });
  await rig.call('memory.remember', { text: 'I am Ana.', level: 'core' });
  await rig.call('proposals.approve', { id: queued(rig.ctx, creating('I keep bees on the roof.')) });
  rig.skip(5 * DAY);
  for (const text of ['The bees gave nine jars of honey.', 'I run on Sundays.', 'My knee hurts on a long run.'])
    await rig.call('memory.remember', { text });
  await rig.call('memory.link', { fromId: BEES, toId: HONEY, type: 'causes' });
  await rig.call('memory.link', { fromId: HONEY, toId: NAME, type: 'related' });
  queued(rig.ctx, { kind: 'link', fromId: RUNS, toId: KNEE, type: 'causes' }, { reason: 'It began with the running.' });
  await rig.close();
}

/** What the canvas holds, by id. `spot` is in the window's pixels. */
async function drawn(page: Page) {
  const elements = await page.locator('[role=application] > div').evaluate((container) => {
    const { left, top } = container.getBoundingClientRect();
    return (container._cyreg?.cy.elements() ?? []).map((element) => {
      const { x1, y1, w, h } = element.renderedBoundingBox();
      return {
        id: element.id(),
        place: element.isNode() ? element.position() : null,
        spot: { x: left + x1 + w / 2, y: top + y1 + h / 2 },
        faded: element.hasClass('faded'),
        dashed: element.style('line-style') === 'dashed',
      };
    });
  });
  return new Map(elements.map((element) => [element.id, element]));
}

async function memoriesOn(page: Page, { lit = false } = {}) {
  const elements = [...(await drawn(page)).values()];
  return elements
    .filter(({ id, faded }) => id.startsWith('ltm') && !(lit && faded))
    .map(({ id }) => id)
    .sort();
}

async function spotOf(page: Page, id: string) {
  const { x = 0, y = 0 } = (await drawn(page)).get(id)?.spot ?? {};
  // Cytoscape's hit test misses a diamond in the one column of pixels that runs through its corners.
  return [x + 1, y] as const;
}

test.use({ setup: { seed, settings: { capture: 'manual', review: 'manual' } } });

test.beforeEach(async ({ app }) => {
  await app.page.setViewportSize({ width: 900, height: 700 });
  await app.page.emulateMedia({ reducedMotion: 'reduce' });
  await app.goto('/graph');
  await expect.poll(() => memoriesOn(app.page)).toHaveLength(5);
});

test('the map answers the pointer, and keeps its places as memories arrive and the app restarts', async ({ app }) => {
  const { page } = app;
  await page.mouse.move(...(await spotOf(page, BEES)));
  await expect.poll(() => memoriesOn(page, { lit: true })).toEqual([BEES, HONEY]);

  const proposed = [...(await drawn(page)).values()].filter(({ dashed }) => dashed);
  expect(proposed).toHaveLength(1);
  await page.mouse.click(...(await spotOf(page, proposed[0]?.id ?? '')));
  await expect(page.getByText('It began with the running.')).toBeVisible();
  await page.getByRole('button', { name: 'Approve' }).click();
  await expect.poll(async () => (await drawn(page)).get(proposed[0]?.id ?? '')?.dashed).toBe(false);
  await page.keyboard.press('Escape');

  const start = (await drawn(page)).get(NAME)?.place;
  const [x, y] = await spotOf(page, NAME);
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 40, y + 30, { steps: 3 });
  await page.mouse.up();
  const before = [...(await drawn(page)).values()].map(({ id, place }) => ({ id, place }));
  const dropped = before.find(({ id }) => id === NAME)?.place;
  expect(dropped).not.toEqual(start);
  const saved = async () => (await app.client.call('memory.map', {})).nodes.find(({ id }) => id === NAME)?.position;
  await expect.poll(saved).toEqual(dropped);

  await app.client.call('memory.remember', { text: 'The bees swarmed in May.' });
  for (const step of [() => Promise.resolve(), () => app.restart().then(() => app.goto('/graph'))]) {
    await step();
    await expect.poll(() => memoriesOn(app.page)).toHaveLength(6);
    const after = await drawn(app.page);
    expect(before.map(({ id }) => ({ id, place: after.get(id)?.place }))).toEqual(before);
  }
});

test('search, filters and the time slider choose what is shown', async ({ app: { page, kind } }) => {
  await page.getByRole('searchbox', { name: 'Search the map' }).fill('Sundays');
  await expect.poll(() => memoriesOn(page, { lit: true })).toEqual([RUNS]);
  await page.getByRole('searchbox', { name: 'Search the map' }).clear();

  await page.getByRole('slider', { name: 'Day' }).press('Home');
  await page.getByRole('slider', { name: 'Day' }).press('ArrowRight');
  await expect.poll(() => memoriesOn(page)).toEqual([NAME, BEES]);
  await page.getByRole('slider', { name: 'Day' }).press('End');

  await page.getByRole('button', { name: 'Filter' }).click();
  await page.getByRole('combobox', { name: 'Edges' }).click();
  await page.getByRole('option', { name: 'Proposed' }).click();
  await expect.poll(() => memoriesOn(page)).toEqual([RUNS, KNEE]);
  await page.getByRole('button', { name: 'Clear filters' }).click();
  await page.keyboard.press('Escape');

  // The desktop asks where to save with a dialog of the system's.
  if (kind === 'desktop') return;
  await page.getByRole('button', { name: 'More', exact: true }).click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('menuitem', { name: 'Save as PNG' }).click(),
  ]);
  const png = readFileSync(await download.path());
  expect([png.toString('latin1', 1, 4), png.length > 10_000]).toEqual(['PNG', true]);
});

test('the keyboard reaches focus, depth, expansion, trace and linking', async ({ app }) => {
  const { page } = app;
  const selection = page.getByRole('group', { name: 'Selection' });
  await page.getByRole('application').press('ArrowRight');
  await expect(selection).toContainText('I am Ana.');
  await page.keyboard.press('f');
  await expect.poll(() => memoriesOn(page)).toEqual([NAME, BEES, HONEY]);
  await page.getByRole('slider', { name: 'Depth' }).press('Home');
  await expect.poll(() => memoriesOn(page)).toEqual([NAME, HONEY]);

  await page.getByRole('button', { name: 'Outline', exact: true }).press('Enter');
  const outline = page.getByRole('region', { name: 'Outline' });
  await outline.getByRole('button', { name: /nine jars/ }).press('Enter');
  await page.keyboard.press('e');
  await expect.poll(() => memoriesOn(page)).toEqual([NAME, BEES, HONEY]);
  await expectAccessible(page);

  await outline.getByRole('button', { name: /on the roof/ }).press('Enter');
  await page.keyboard.press('t');
  await expect(page.getByRole('heading', { level: 1 })).toContainText('Trace');
  await expect(outline.getByRole('button', { name: /^Message/ })).toContainText('I keep bees on the roof.');
  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Back', exact: true }).press('Enter');
  await expect(page.getByRole('heading', { level: 1 })).toContainText('Focus');

  await outline.getByRole('checkbox', { name: /I am Ana/ }).press('Space');
  await outline.getByRole('checkbox', { name: /nine jars/ }).press('Space');
  await selection.getByRole('button', { name: 'Link' }).press('Enter');
  await page.getByRole('combobox', { name: 'Relation' }).click();
  await page.getByRole('option', { name: 'Supports' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Link' }).press('Enter');
  await expect
    .poll(async () => (await app.client.call('memory.inspect', { id: NAME })).edgesOut)
    .toMatchObject([{ toId: HONEY, type: 'supports', state: 'approved' }]);

  await app.client.call('memory.observe', { text: 'The hive hums at dusk.' });
  await app.goto('/graph');
  await expect(page.getByText(/^5 memories · 1 note/), 'counted as Health counts them').toBeVisible();
});
