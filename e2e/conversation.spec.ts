import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { reply } from '../electron/testing/fake-anthropic/index.ts';
import { expect, expectAccessible, test } from './support/index.ts';

const SUMS = String.raw`Tiles cost $5 and $6 each. A round bed of radius \(r\) has the area

\[
A = \pi r^2
\]

so with $r = 2$ that is about 12.6 m².`;

async function act(message: Locator, action: string) {
  await message.hover();
  await message.getByRole('button', { name: action, exact: true }).click();
}

async function choose(page: Page, item: string) {
  await page.getByRole('button', { name: 'Conversation actions' }).click();
  await page.getByRole('menuitem', { name: item, exact: true }).click();
}

/** The match that is stepped to, with the whole of its line, if it is in sight. */
function sought(page: Page) {
  return page.evaluate(() => {
    const [range] = CSS.highlights.get('sought') ?? [];
    if (!(range instanceof Range)) return null;
    const { top, bottom } = range.getBoundingClientRect();
    return top > 0 && bottom < innerHeight
      ? `${range.toString()} in ${range.startContainer.nodeValue?.slice(0, 9) ?? ''}`
      : null;
  });
}

test('a conversation is named, edited, answered again, pinned, exported and archived, and a long one is searched', async ({
  launch,
}) => {
  const app = await launch({ claude: true, settings: { capture: 'manual', modelTitles: true } });
  const { page, fake } = app;
  const composer = page.getByRole('textbox', { name: 'Message' });
  const [mine, answers] = [page.getByRole('article', { name: 'You' }), page.getByRole('article', { name: 'Reverie' })];
  const list = page.getByRole('navigation', { name: 'Conversations' });
  const fetched: string[] = [];
  page.on('request', (request) => fetched.push(request.url()));
  fake.respond(({ schemaKeys, lastUserText }) => {
    if (schemaKeys.includes('title')) return reply.text('{"title": "Tiling a flower bed"}');
    return reply.text(lastUserText.endsWith('a round bed?') ? SUMS : 'Tiles cost $5 and $6 each.');
  });

  await test.step('the model names it', async () => {
    await composer.fill('How many tiles for a bed?');
    await composer.press('Enter');
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('Tiling a flower bed');
    await composer.fill('And the grout?');
    await composer.press('Enter');
    await expect(answers).toHaveCount(2);
    expect(fetched.filter((url) => /mathematics|katex/i.test(url))).toEqual([]);
  });

  await test.step('an edit starts a branch, whose formulas are drawn in their own fonts', async () => {
    await act(mine.first(), 'Edit message');
    await page.getByRole('textbox', { name: 'New wording' }).fill('How many tiles for a round bed?');
    await page.keyboard.press('Enter');
    await expect(mine).toContainText([/a round bed\?2 of 2/]);
    await expect(composer).toBeFocused();
    await expect(answers.getByRole('math')).toHaveCount(3);
    await expect(answers.locator('.katex-display')).toHaveCount(1);
    await expect(answers).toContainText('Tiles cost $5 and $6 each.');
    await expect
      .poll(() =>
        page.evaluate(() => [...document.fonts].flatMap(({ family, status }) => (status === 'loaded' ? family : []))),
      )
      .toContain('KaTeX_Math');
  });

  await test.step('the old branch is stepped back to, and its first answer is given again', async () => {
    await mine.getByRole('button', { name: 'Previous version' }).click();
    await expect(mine).toContainText([/for a bed\?1 of 2/, 'And the grout?']);
    await act(answers.first(), 'Answer again');
    await expect(answers).toContainText([/2 of 2/]);
    await expect(mine).toHaveCount(1);
    await mine.getByRole('button', { name: 'Next version' }).click();
    await expect(answers.getByRole('math')).toHaveCount(3);
  });

  await test.step('it is pinned, copied, exported and archived', async () => {
    await choose(page, 'Pin');
    await expect(list).toContainText(/Pinned\s*Tiling a flower bed/);
    await choose(page, 'Copy as Markdown');
    await expect(page.getByText('Copied as Markdown')).toBeVisible();
    await composer.press('ControlOrMeta+v');
    await expect(composer).toHaveValue(/^# Tiling a flower bed\n[^]*## You\n\nHow many tiles for a round bed\?/);
    // The desktop asks where to save it with a dialog of the system's.
    if (app.kind === 'browser') {
      const [download] = await Promise.all([page.waitForEvent('download'), choose(page, 'Export as Markdown')]);
      expect(download.suggestedFilename()).toMatch(/tiling-a-flower-bed\.md$/);
      expect(readFileSync(await download.path(), 'utf8')).toBe(await composer.inputValue());
    }
    await choose(page, 'Archive');
    await expect(list.getByRole('link')).toHaveCount(0);
    await list.getByRole('button', { name: 'Archived (1)' }).click();
    await expect(list.getByRole('link')).toHaveText(['Tiling a flower bed']);
    await expectAccessible(page);
    await choose(page, 'Unarchive');
    await expect(list.getByRole('button', { name: /^(Archived|Back)/ })).toHaveCount(0);
  });

  await test.step('finding reaches messages that are not drawn, and text that is folded away', async () => {
    const file = join(app.home, 'long.jsonl');
    const planted: Record<number, string> = { 3: 'A Café, then a cafe.', 200: `${'Filler. '.repeat(600)}The CAFE.` };
    const turns = Array.from({ length: 400 }, (_, n) => ({
      conversation: 'long',
      role: n % 2 ? 'assistant' : 'user',
      content: `Turn ${n}. ${planted[n] ?? ''}`,
    }));
    writeFileSync(file, turns.map((turn) => JSON.stringify(turn)).join('\n'));
    await app.cli('import', file);
    await list.getByRole('link', { name: 'long' }).click();
    await expect(page.getByText('Turn 399.')).toBeInViewport();

    await page.keyboard.press('ControlOrMeta+f');
    await page.getByRole('searchbox', { name: 'Find in this conversation' }).fill('cafe');
    for (const [tally, match] of [
      ['3 of 3', 'CAFE in Turn 200.'],
      ['2 of 3', 'cafe in Turn 3. A'],
      ['1 of 3', 'Café in Turn 3. A'],
      ['3 of 3', 'CAFE in Turn 200.'],
    ] as const) {
      await expect(page.getByRole('search')).toContainText(tally);
      await expect.poll(() => sought(page)).toBe(match);
      await page.keyboard.press('Enter');
    }
    await page.keyboard.press('Escape');
    await expect(composer).toBeFocused();
    expect(await sought(page)).toBeNull();
  });
  expect(fake.refusals).toEqual([]);
});
