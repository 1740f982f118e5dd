import type { Page } from '@playwright/test';
import { draftOf } from '#shared/proposal.ts';
import { getBlock, THE_USER } from '../electron/engine/data/index.ts';
import { advise, draftFrom, linkProposals, propose } from '../electron/engine/review/index.ts';
import { pastConversation } from '../electron/testing/builders.ts';
import { reply } from '../electron/testing/fake-anthropic/index.ts';
import { candidate, creating, queued, replacing } from '../electron/testing/proposals.ts';
import { openRig, type Rig } from '../electron/testing/rig.ts';
import type { AppOptions } from './support/app.ts';
import { type App, expect, expectAccessible, test } from './support/index.ts';

const rows = (page: Page) => page.getByRole('listbox', { name: 'Proposals' }).getByRole('option');
const open = (page: Page) => page.getByRole('article', { name: 'Open proposal' });
const wording = (page: Page) => page.getByRole('textbox', { name: 'Wording', exact: true });

function seeded(arrange: (t: Rig) => unknown): AppOptions['seed'] {
  return async ({ env }) => {
    const t = openRig({ home: env.REVERIE_HOME, now: Date.now(), lifetime: 'short' });
    await arrange(t);
    await t.close();
  };
}

async function believed(app: App) {
  const { stdout } = await app.cli('memory', 'render');
  return stdout;
}

async function pending({ client }: App) {
  return (await client.call('proposals.count', {})).pending;
}

async function mixedQueue(t: Rig) {
  const remember = async (text: string) => (await t.call('memory.remember', { text })).id;
  const [rehearsal, cello, hives, honey, fax, name] = [
    await remember('Rehearsal is on Mondays.'),
    await remember('Plays the cello.'),
    await remember('Has two hives.'),
    await remember('Has hives on the roof.'),
    await remember('Sends invoices by fax.'),
    await remember('Is called Ana.'),
  ];
  const { id: tea } = await t.call('memory.remember', { text: 'Drinks green tea.', level: 'core' });
  const { messages } = pastConversation(t.ctx, [
    'I have a conference in Lisbon in June.',
    'Shall I look at flights?',
    'Yes. I always fly business, the firm pays.',
    'Business it is.',
  ]);
  queued(t.ctx, creating('Flies business.'), {
    origin: 'per-turn',
    sources: [{ blockId: messages[2]?.id ?? '', quote: 'I always fly business' }],
  });
  queued(t.ctx, replacing(rehearsal, 'Rehearsal is on Fridays.'));
  const tired = queued(t.ctx, creating('Is tired.'), { origin: 'mcp' });
  advise(t.ctx, tired, { decision: 'reject', reason: 'It will not last.' });
  queued(t.ctx, creating('Speaks Polish and runs marathons.'), { origin: 'asked' });
  queued(t.ctx, { kind: 'prune', targetId: fax }, { origin: 'dream' });
  queued(
    t.ctx,
    { kind: 'merge', targetIds: [hives, honey], draft: draftOf({ text: 'Keeps two hives on the roof.' }) },
    { origin: 'dream' },
  );
  queued(t.ctx, { kind: 'link', fromId: cello, toId: rehearsal, type: 'related' }, { origin: 'dream' });
  queued(t.ctx, {
    kind: 'promote',
    targetId: name,
    draft: { ...draftFrom(getBlock(t.ctx, THE_USER, name)), level: 'core' },
  });
  queued(t.ctx, { kind: 'demote', targetId: tea });
  queued(t.ctx, creating('Bought the cello in Cremona.'), { origin: 'import' });
}

test('a mixed queue is cleared by keyboard alone', async ({ launch }) => {
  const app = await launch({ seed: seeded(mixedQueue) });
  const { page } = app;
  const { keyboard } = page;
  await app.goto('/review');

  await expect(open(page).locator('mark')).toHaveText('I always fly business');
  await keyboard.press('c');
  await expect(open(page)).toContainText('a conference in Lisbon');
  await expectAccessible(page);
  await keyboard.press('e');
  await keyboard.press('Backspace');
  await keyboard.type(' on work trips.');
  await keyboard.press('ControlOrMeta+Enter');

  await expect(open(page).locator('del')).toHaveText('Mondays');
  await keyboard.press('r');
  await keyboard.press('u');
  await expect(wording(page)).toHaveValue('Rehearsal is on Fridays.');
  await expect(rows(page)).toHaveCount(9);
  await keyboard.press('a');

  await expect(open(page)).toContainText('Reverie would reject this. It will not last. It will do so in 24 h');
  await keyboard.press('Shift+R');
  await expect(page.getByRole('textbox', { name: 'Reason' })).toBeFocused();
  await keyboard.type('A passing mood');
  await keyboard.press('Enter');

  await expect(wording(page)).toHaveValue(/Polish/);
  await keyboard.press('s');
  await expect(page.getByRole('textbox', { name: 'Wording of part 2' })).toHaveValue('Runs marathons.');
  await keyboard.press('a');

  await expect(open(page)).toContainText('taken out of recall');
  await keyboard.press('l');
  await expect(rows(page).last()).toContainText('fax');
  await keyboard.press('End');
  await expect(open(page)).toContainText('Put it back');
  await open(page).getByRole('button', { name: 'Put it back' }).press('Enter');
  await expect(rows(page).first()).toContainText('fax');
  await open(page).getByRole('button', { name: 'Later' }).press('Enter');
  await expect(rows(page).last()).toContainText('fax');
  await expect(page.getByRole('listbox', { name: 'Proposals' })).toBeFocused();
  for (let more = 0; more < 3; more++) await keyboard.press('Shift+J');
  await expect(page.getByRole('button', { name: 'Approve 4' })).toBeVisible();
  await keyboard.press('a');

  await expect(wording(page)).toHaveValue(/Cremona/);
  await keyboard.press('m');
  await expect(page.getByRole('dialog', { name: 'Merge into a memory' })).toContainText('Plays the cello.');
  await keyboard.type('rehearsal\n');
  const hit = page.getByRole('dialog').getByRole('option', { selected: true });
  await expect(hit, 'Enter takes no hit of the words before').toHaveText('Rehearsal is on Fridays.');
  await keyboard.type(' cello');
  await expect(page.getByRole('dialog').getByRole('option')).toHaveCount(2);
  await keyboard.press('ArrowDown');
  await expect(hit).toHaveText(await page.getByRole('dialog').getByRole('option').last().innerText());
  await expectAccessible(page);
  await page.getByRole('combobox', { name: 'Search your memory' }).fill('plays');
  await expect(hit).toHaveText('Plays the cello.');
  await keyboard.press('Enter');
  await expect(wording(page)).toHaveValue('Plays the cello. Bought the cello in Cremona.');
  await keyboard.press('a');
  await keyboard.press('a');

  await expect(page.getByRole('heading', { name: 'Nothing to review' })).toBeVisible();
  await expect.poll(() => pending(app)).toBe(0);
  const memory = await believed(app);
  for (const kept of [
    'Flies business on work trips.',
    'Fridays',
    'Runs marathons.',
    'Keeps two hives',
    'cello. Bought',
  ])
    expect(memory).toContain(kept);
  for (const gone of ['Is tired.', 'fax']) expect(memory).not.toContain(gone);

  await page.getByRole('tab', { name: 'History' }).click();
  await expect(page.getByRole('listitem').filter({ hasText: 'Is tired.' })).toContainText('A passing mood');
  await expectAccessible(page);
  await page.getByRole('listitem').filter({ hasText: 'fax' }).first().getByRole('button', { name: 'Undo' }).click();
  await expect(page.getByRole('tab', { name: 'Waiting 1' })).toBeVisible();
});

test('an edit survives a kill, the model rewrites on request, and what is out of date is not approved', async ({
  launch,
}) => {
  let monday = '';
  const app = await launch({
    claude: true,
    settings: { capture: 'manual' },
    seed: seeded(async (t) => {
      monday = (await t.call('memory.remember', { text: 'Rehearsal is on Mondays.' })).id;
      queued(t.ctx, creating('Flies business.'));
      queued(t.ctx, replacing(monday, 'Rehearsal is on Fridays.'));
    }),
  });
  await app.goto('/review');
  await wording(app.page).fill('Flies first class.');
  await app.page.getByRole('button', { name: 'Everywhere' }).click();
  await app.page.getByRole('combobox', { name: 'Project' }).fill('travel');
  await expect
    .poll(async () => (await app.client.call('proposals.list', {})).proposals[0]?.edits?.[0]?.scope)
    .toBe('travel');
  await app.restart();
  await app.goto('/review');
  const { page } = app;
  await expect(wording(page)).toHaveValue('Flies first class.');

  app.fake.enqueue(
    reply.text(JSON.stringify({ memories: [{ text: 'Flies business for work.', type: 'preference' }] })),
  );
  await page.keyboard.press('w');
  await page.getByRole('textbox', { name: 'What should change?' }).fill('only for work trips');
  await page.keyboard.press('Enter');
  await expect(wording(page)).toHaveValue('Flies business for work.');
  await expect(page.getByRole('button', { name: 'travel' })).toBeVisible();
  await page.getByRole('button', { name: 'Discard edit' }).click();
  await expect(wording(page)).toHaveValue('Flies business.');

  await app.client.call('memory.edit', { id: monday, text: 'Rehearsal is on Tuesdays.' });
  await rows(page).last().click();
  await expect(page.getByRole('button', { name: 'Approve' })).toBeDisabled();
  await page.getByRole('button', { name: 'Bring it up to date' }).click();
  await expect(open(page).locator('del')).toHaveText('Tuesdays');
  await page.getByRole('button', { name: 'Approve' }).click();
  await expect.poll(() => pending(app)).toBe(1);
});

test('a verdict or an edit on words that have changed is refused with the difference, and a replacement is announced', async ({
  launch,
}) => {
  const ids = { bees: '', cello: '' };
  const app = await launch({
    seed: seeded(async (t) => {
      ids.bees = queued(t.ctx, creating('Keeps bees.'));
      advise(t.ctx, ids.bees, { decision: 'approve', reason: 'It was said.', edit: { text: 'Is a beekeeper.' } });
      ids.cello = queued(t.ctx, creating('Plays the cello.'));
      const [monday, friday] = ['Mondays', 'Fridays'].map((day) => queued(t.ctx, creating(`Rehearses on ${day}.`)));
      linkProposals(t.ctx, friday, monday, 'supersedes', null);
      await t.call('proposals.approve', { id: monday });
    }),
  });
  const { page } = app;
  const elsewhere = (id: string, text: string) =>
    app.client.call('proposals.edit', { id, drafts: [draftOf({ text })] });
  await app.goto('/review');
  await wording(page).fill('Keeps two hives.');
  await expect(rows(page).first()).toContainText('two hives');
  await elsewhere(ids.bees, 'Keeps three hives.');
  await expect(open(page).getByRole('alert').locator('ins')).toHaveText('three');
  await expect(open(page).getByRole('button', { name: 'Approve' })).toBeDisabled();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Keep mine' }).click();
  await expect(rows(page).first()).toContainText('two hives');

  await rows(page).last().click();
  await expect(open(page)).toContainText('This replaces “Rehearses on Mondays.”');
  await page.keyboard.press('k');
  await page.keyboard.press('Shift+J');
  await elsewhere(ids.cello, 'Plays the oboe.');
  await expect(rows(page).nth(1)).toContainText('oboe');
  await page.keyboard.press('a');
  await expect(page.getByRole('dialog', { name: 'This also affects other memories' })).toContainText('Mondays');
  await page.getByRole('button', { name: 'Approve all' }).click();
  await expect(open(page).getByRole('alert').locator('del')).toHaveText('cello');
  await expect(rows(page)).toHaveCount(2);

  await app.goto('/chat');
  const digest = page.getByRole('region', { name: 'While you were away' });
  await expect(digest).toContainText('Keeps two hives.');
  await digest.getByRole('button', { name: 'Approve' }).click();
  await expect.poll(() => believed(app)).toContain('Keeps two hives.');
});

test('with 5,000 pending, few rows are drawn, and all are found, selected and decided', async ({ launch }) => {
  const app = await launch({
    seed: seeded(({ ctx }) =>
      ctx.store.transaction(() => {
        const from = candidate(ctx, creating('The invoices.'), { origin: 'import' });
        for (let count = 1; count <= 5000; count++)
          propose(ctx, { ...from, change: creating(`Invoice ${count} is paid.`) });
      }),
    ),
  });
  const { page } = app;
  await app.goto('/review');
  await expect(wording(page)).toHaveValue('Invoice 1 is paid.');
  expect(await rows(page).count()).toBeLessThan(50);
  for (let count = 0; count < 10; count++) await page.keyboard.press('a');
  await expect(wording(page)).toHaveValue('Invoice 11 is paid.');

  await page.keyboard.press('/');
  await page.keyboard.type('4999');
  await page.keyboard.press('Enter');
  await expect(wording(page)).toHaveValue('Invoice 4999 is paid.');
  await page.getByRole('combobox', { name: 'Origin' }).click();
  await expect(page.getByRole('option', { name: /^Import/ }), 'the count is of what is found').toHaveText('Import 1');
  await page.keyboard.press('Escape');
  await page.getByRole('searchbox', { name: 'Search proposals' }).clear();
  await page.keyboard.press('Escape');
  await expect(open(page)).toContainText('of 4,990');
  await page.keyboard.press('ControlOrMeta+a');
  await expect(page.getByRole('button', { name: 'Reject 4,990' })).toBeVisible();
  await page.keyboard.press('r');
  await expect(page.getByRole('heading', { name: 'Nothing to review' })).toBeVisible();
  await expect.poll(() => pending(app), { timeout: 60_000 }).toBe(0);
});

test('a terminal shows the source, edits in $EDITOR, approves and undoes', async ({ launch }) => {
  let id = '';
  const app = await launch({
    env: { EDITOR: `"${process.execPath}" -e "fs.writeFileSync(process.argv[1], 'Keeps bees.\\n---\\nSells honey.')"` },
    seed: seeded((t) => (id = queued(t.ctx, creating('I keep bees and sell honey.')))),
  });
  expect(JSON.parse((await app.cli('proposals', 'list', '--json')).stdout)).toMatchObject({
    proposals: [{ id, kind: 'create', origin: 'background', text: 'I keep bees and sell honey.' }],
  });
  expect((await app.cli('proposals', 'show', id)).stdout).toContain('«I keep bees and sell honey.»');
  await app.cli('proposals', 'edit', id);
  expect((await app.cli('proposals', 'approve', id)).stdout).toMatch(/ltm_\w+, ltm_\w+/);
  expect(await app.cli('proposals', 'reject', id)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('already been approved'),
  });
  await app.cli('proposals', 'undo', id);
  expect(await pending(app)).toBe(1);
});
