import { pastConversation } from '../electron/testing/builders.ts';
import { type FakeReply, type FakeRequest, reply } from '../electron/testing/fake-anthropic/index.ts';
import { openRig } from '../electron/testing/rig.ts';
import type { AppOptions } from './support/app.ts';
import { type App, expect, expectAccessible, test } from './support/index.ts';

const LESSON = 'Skips running when it rains.';
const SAID = ['It is pouring, so no run today.', 'Looked at the drizzle and put my running shoes back.'];
const MEMORIES = ['Keeps two hives on the roof.', 'Sells honey at the market.'];

const seed: AppOptions['seed'] = async ({ env }) => {
  const t = openRig({ home: env.REVERIE_HOME, now: Date.now(), lifetime: 'short' });
  for (const text of SAID) pastConversation(t.ctx, [text]);
  for (const text of MEMORIES) await t.call('memory.remember', { text });
  await t.close();
};

/** A model that sees one lesson and one edge, and whose wake review accepts both. */
function dreamer({ lastUserText: prompt, schemaKeys, toolNames }: FakeRequest): FakeReply {
  const entries = Array.from(prompt.matchAll(/<entry n="(\d+)"[^>]*>(.*?)<\/entry>/g));
  const numberOf = (text: string) => Number(entries.find((entry) => entry[2] === text)?.[1]);
  if (schemaKeys.includes('related')) {
    const pairs = [SAID, MEMORIES].map((texts) => texts.map(numberOf));
    return reply.json({ related: pairs.map(([a, b]) => ({ a, b, why: 'They go together.' })) });
  }
  if (schemaKeys.includes('findings')) {
    const evidence = SAID.map((quote) => ({ entry: numberOf(quote), quote }));
    const lesson = { kind: 'lesson', evidence, text: LESSON, type: 'fact', reason: 'Seen twice.', confidence: 0.8 };
    return reply.json({ findings: [lesson] });
  }
  if (schemaKeys.includes('edges')) {
    const [from, to] = MEMORIES.map(numberOf);
    return reply.json({ edges: [{ from, to, type: 'supports', why: 'The honey comes from the hives.' }] });
  }
  if (!toolNames.includes('dream_bucket_verdict')) return reply.text('Noted.');
  return reply.toolCalls(
    ...Array.from(
      prompt.matchAll(/<(proposal|edge) id="(.*?)"/g),
      ([, kind, id]): [string, Record<string, unknown>] => [
        kind === 'edge' ? 'wake_edge_triage' : 'dream_bucket_verdict',
        { id, verdict: 'accept', mayConflict: false, reason: 'Its sources show it.' },
      ],
    ),
  );
}

async function believed(app: App) {
  return (await app.cli('memory', 'render')).stdout;
}

test('a dream plays live, and its lesson is traced, edited and approved in the replay', async ({ launch }) => {
  const app = await launch({ claude: true, seed });
  const { page } = app;
  const reflecting: PromiseWithResolvers<void> = Promise.withResolvers();
  app.fake.respond(async (request) => {
    if (request.schemaKeys.includes('findings')) await reflecting.promise;
    return dreamer(request);
  });
  const playhead = page.getByRole('slider', { name: 'Playhead' });
  const input = page.getByRole('region', { name: 'Input' });
  await page.setViewportSize({ width: 900, height: 700 });
  await app.goto('/dreams');
  await expect(page.getByText(/^The next dream starts when/)).toBeVisible();
  await page.getByRole('button', { name: 'Dream now' }).click();

  await expect(page.getByText('Reflecting on the clusters…')).toBeVisible();
  await page.getByRole('radio', { name: '4×' }).click();
  await expect(page.getByRole('img', { name: /4 entries · 2 related pairs · 0 clusters/ })).toBeVisible();
  reflecting.resolve();
  await expect(playhead).toHaveAttribute('aria-valuetext', /Edge: supports/);
  await expect(page.getByRole('button', { name: 'Play', exact: true })).toBeVisible();

  await playhead.click({ position: { x: 2, y: 40 } });
  await expect(playhead).toHaveAttribute('aria-valuenow', '1');
  await page.keyboard.press('Shift+ArrowRight');
  await expect(playhead).toHaveAttribute('aria-valuenow', '4');

  await page.getByRole('button', { name: LESSON }).click();
  await expect(input.locator('mark')).toHaveText(SAID);
  await expectAccessible(page);
  for (const step of [/Lesson/, /Cluster/, /Related/, /Drawn/]) {
    await page.keyboard.press('ArrowLeft');
    await expect(playhead).toHaveAttribute('aria-valuetext', step);
    await expect(input).toContainText(/pouring|drizzle/);
  }

  await page.getByRole('button', { name: 'Edit' }).click();
  await page.getByRole('textbox', { name: 'Wording', exact: true }).fill('Often skips a run in the rain.');
  await page.getByRole('button', { name: 'Approve' }).click();
  await expect(page.getByRole('group', { name: 'Proposal' })).toContainText('Remembered');
  expect(await believed(app)).toContain('Often skips a run in the rain.');
  await page.getByRole('button', { name: 'The honey comes from the hives.' }).click();
  await page.getByRole('button', { name: 'Reject', exact: true }).click();
  await input.getByRole('button', { name: 'Sells honey' }).click();
  await expect(page.getByRole('complementary', { name: 'Inspector' })).toContainText('Sells honey at the market.');

  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'All dreams' }).click();
  await expect(page.getByRole('row', { name: /You asked/ })).toContainText(/1 accepted.*1 rejected/);
  await expectAccessible(page);
});

test('the digest lets the user decide first, undoes a verdict, and stays dismissed', async ({ launch }) => {
  const app = await launch({ claude: true, seed });
  const { page, client } = app;
  const digest = page.getByRole('region', { name: 'While you were away' });
  const line = (text: string) => digest.getByRole('listitem').filter({ hasText: text });
  app.fake.respond(dreamer);
  await page.setViewportSize({ width: 900, height: 700 });
  await client.call('dream.run', {});
  await client.call('dream.review', {});

  await expect(line(LESSON)).toContainText('Would accept in 24 h');
  await expectAccessible(page);
  await line('hives').getByRole('button', { name: 'Reject' }).click();
  await expect(line('hives')).toBeHidden();

  await app.cli('config', 'set', 'review', 'auto');
  await client.call('proposals.seen', {});
  await expect(line(LESSON)).toContainText('Accepted');
  await line(LESSON).getByRole('button', { name: 'Undo' }).click();
  await expect(line(LESSON).getByRole('button', { name: 'Undo' })).toBeHidden();
  await client.call('proposals.seen', {});
  expect(await believed(app)).not.toContain(LESSON);

  await digest.getByRole('button', { name: 'Dismiss' }).click();
  await page.reload();
  await expect(page.getByRole('link', { name: 'Review 1 proposal' })).toBeVisible();
  await expect(digest).toBeHidden();
});

test('a dream without a model says what it did', async ({ app }) => {
  await app.goto('/dreams');
  await app.page.getByRole('button', { name: 'Dream now' }).click();
  await expect(app.page.getByText(/it only looked for near-duplicates/)).toBeVisible();
  await expect(app.page.getByText('There was nothing to dream about.')).toBeVisible();
});
