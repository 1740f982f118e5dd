import { dirname } from 'node:path';
import { DAY } from '#shared/time.ts';
import { queued } from '../electron/testing/proposals.ts';
import { openRig } from '../electron/testing/rig.ts';
import { expect, expectAccessible, test } from './support/index.ts';

async function seed({ storeFile }: { storeFile: string }) {
  const rig = openRig({ home: dirname(storeFile), now: Date.now() - 9 * DAY, lifetime: 'short' });
  const remember = async (text: string) => (await rig.call('memory.remember', { text })).id;
  const fromId = await remember('I keep bees.');
  for (const text of ['I sell honey.', 'I own a smoker.', 'I grow clover.', 'I fear wasps.', 'I make candles.'])
    queued(rig.ctx, { kind: 'link', fromId, toId: await remember(text), type: 'related' }, { origin: 'dream' });
  await rig.call('memory.cite', { ids: [fromId] });
  await rig.close();
}

test('health says in words what is wrong, and the command line agrees with it', async ({ launch }) => {
  const app = await launch({ seed, settings: { capture: 'manual', review: 'manual' } });
  const { page } = app;
  await page.setViewportSize({ width: 900, height: 700 });
  await app.goto('/health');
  const findings = page.getByRole('region', { name: 'Findings' });
  await expect(findings).toContainText('5 proposed edges are waiting for a verdict, the oldest for 9 days.');
  await expect(page.getByRole('region', { name: 'Most cited' })).toContainText('I keep bees.');
  await expect(page.getByRole('figure', { name: 'Long-term entries by day' }).locator('tr').last()).toContainText(
    'Long-term: 6',
  );
  await expectAccessible(page);

  const [stats, graph, render] = await Promise.all([
    app.cli('memory', 'stats', '--json'),
    app.cli('memory', 'graph', 'ltm_fact_002'),
    app.cli('memory', 'render'),
  ]);
  expect(JSON.parse(stats.stdout)).toMatchObject({
    levels: { knowledge: 6 },
    tiers: { ltm: 6 },
    edges: { proposed: 5 },
  });
  expect(graph.stdout.split('\n').slice(0, 3)).toEqual([
    'ltm_fact_002  I sell honey.',
    '└─ ← related (proposed) ltm_fact_001  I keep bees.',
    '   ├─ related → (proposed) ltm_fact_003  I own a smoker.',
  ]);
  expect(render.stdout).toContain('\n    I make candles.\n');

  const { proposals } = await app.client.call('proposals.list', {});
  for (const { id } of proposals) await app.client.call('proposals.reject', { id });
  await expect(findings).toContainText('The memory looks healthy.');
});

test('an empty store is met with a way to begin', async ({ app }) => {
  const views = {
    '/health': 'Nothing to measure yet',
    '/memory': 'Nothing is remembered yet',
    '/graph': 'The map is empty',
  };
  for (const [path, name] of Object.entries({ ...views, '/graph/trace/gone': 'This is not in the memory' })) {
    await app.goto(path);
    await expect(app.page.getByRole('heading', { name })).toBeVisible();
  }
});
