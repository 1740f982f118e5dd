import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type FakeReply, type FakeRequest, reply } from '../electron/testing/fake-anthropic/index.ts';
import { type App, expect, expectAccessible, test } from './support/index.ts';

const HISTORY = [
  { conversation: 'Old flat', role: 'user', content: 'The boiler is noisy.', timestamp: '2025-01-10T09:00:00Z' },
  { conversation: 'Hives', role: 'user', content: 'I keep bees.', timestamp: '2026-05-15T09:12:00Z' },
  { conversation: 'Hives', role: 'assistant', content: 'How many hives?', timestamp: '2026-05-15T09:13:00Z' },
];

const BEES = {
  message: 'm1',
  quote: 'I keep bees',
  text: 'The user keeps bees.',
  relation: 'new',
  known: null,
  type: 'fact',
  scope: 'everywhere',
  confidence: 0.9,
  validFrom: null,
  validUntil: null,
  reason: 'A hobby.',
};

function answer({ schemaKeys }: FakeRequest): FakeReply {
  if (schemaKeys.includes('memories')) return reply.json({ memories: [BEES], takenBack: [] });
  return reply.json(Object.fromEntries(schemaKeys.map((key) => [key, 'The user talks about home.'])));
}

async function importHistory(app: App): Promise<void> {
  const file = join(app.home, 'history.jsonl');
  writeFileSync(file, HISTORY.map((message) => JSON.stringify(message)).join('\n'));
  await app.client.call('imports.run', { paths: [file] });
}

test.use({ setup: { claude: true } });

test('an import waits for a choice; a failure shows and is retried; the budget pauses the work', async ({ app }) => {
  const { page, fake, client } = app;
  const line = page.getByRole('button', { name: /^Background work/ });
  const panel = page.getByRole('dialog', { name: 'Background work' });
  fake.respond(() => reply.text('I would rather write prose.'));
  await importHistory(app);

  await expect(line).toContainText('Learn from an import?');
  await line.click();
  await panel.getByRole('button', { name: 'See the estimate' }).click();
  await expect(page.getByRole('button', { name: /^All 2 conversations Under \$0\.01/ })).toBeVisible();
  await expectAccessible(page);
  expect(fake.requests).toEqual([]);
  await page.getByRole('button', { name: /^Its last 30 days 1 conversation/ }).click();
  await page.getByRole('button', { name: 'Done' }).click();

  await expect(line).toContainText('1 failure');
  await line.click();
  await expect(panel.getByRole('listitem')).toContainText(/Hives.*was not JSON/);
  await expectAccessible(page);
  fake.respond(answer);
  await panel.getByRole('button', { name: 'Retry' }).click();
  await expect(line).toContainText('Up to date');
  await expect(panel.getByRole('region', { name: 'Spend' })).toContainText('4 calls');
  expect(await client.call('proposals.count', {})).toMatchObject({ pending: 1 });

  await client.call('settings.set', { dailyBudget: 0 });
  await expect(line).toContainText('Paused by budget');
  expect(fake.refusals).toEqual([]);
});

test('reverie consolidate says the estimate first, keeps to the budget, and does each thing once', async ({ app }) => {
  app.fake.respond(answer);
  await importHistory(app);
  await app.client.call('settings.set', { dailyBudget: 0 });
  const paused = await app.cli('consolidate');
  expect(paused.status).toBe(1);
  expect(paused.stderr).toMatch(/Estimate for import .*2 conversations, 3 messages, about 4 calls.*goes on tomorrow/s);
  expect(app.fake.requests).toEqual([]);

  await app.client.call('settings.set', { dailyBudget: 1 });
  const done = await app.cli('consolidate', '--json');
  expect(JSON.parse(done.stdout)).toMatchObject({ failures: [], pending: 0 });
  expect(app.fake.requests).toHaveLength(4);
  expect(await app.client.call('proposals.count', {})).toMatchObject({ pending: 1 });
});
