import { realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { citationMark } from '#shared/citations.ts';
import { readStory } from '../electron/hosts/sample/story.ts';
import { type FakeReply, type FakeRequest, reply } from '../electron/testing/fake-anthropic/index.ts';
import { type App, expect, expectAccessible, test } from './support/index.ts';

const QUESTION = 'What did the vet find wrong with my cat?';
const EVIDENCE = 'The vet says Biscuit has early kidney disease and needs a renal diet from now on.';
const REMEMBER = "Remember that I'm vegetarian";
const COOK = 'What should I cook tonight?';

const composer = (page: Page) => page.getByRole('textbox', { name: 'Message' });
const answers = (page: Page) => page.getByRole('article', { name: 'Reverie' });
const conversations = (page: Page) => page.getByRole('navigation', { name: 'Conversations' });

async function say(page: Page, text: string) {
  await composer(page).fill(text);
  await composer(page).press('Enter');
}

async function startWith(page: Page, text: string) {
  await page.getByRole('button', { name: 'New conversation' }).click();
  await expect(page.getByRole('heading', { name: 'A new conversation' })).toBeVisible();
  await say(page, text);
}

async function act(message: Locator, action: string) {
  await message.hover();
  await message.getByRole('button', { name: action, exact: true }).click();
}

/** The sample's conversations, as a file to import. */
function writeSampleHistory({ home }: App): string {
  const file = join(home, 'history.jsonl');
  const lines = readStory().conversations.flatMap(({ title: conversation, turns }) =>
    turns.flatMap(({ user, replies }) => [
      { conversation, role: 'user', content: user },
      ...replies.flatMap((content) =>
        typeof content === 'string' ? { conversation, role: 'assistant', content } : [],
      ),
    ]),
  );
  writeFileSync(file, lines.map((line) => JSON.stringify(line)).join('\n'));
  return file;
}

/** Cites the memory that holds these words, which it can do only if the prompt gave it. */
function citing(request: FakeRequest, words: string): FakeReply {
  const at = request.text.indexOf(words);
  const id =
    at < 0
      ? undefined
      : request.text
          .slice(0, at)
          .match(/(?:stm|ltm)_[\w-]+/g)
          ?.at(-1);
  return reply.text(id === undefined ? 'I was not told.' : `Here is what I know ${citationMark(id)}.`);
}

async function rememberUnrelatedThings({ client }: App) {
  const people = ['Ana', 'Bo', 'Cyril', 'Dev', 'Elke', 'Femi', 'Gus', 'Hana', 'Ivo', 'Jun'];
  const facts = [
    'drives a blue van',
    'plays the oboe',
    'works in payroll',
    'lives in Leeds',
    'has two sons',
    'speaks Dutch',
    'collects stamps',
    'was born in March',
    'studied geology',
    'coaches hockey',
  ];
  for (const text of people.flatMap((name) => facts.map((fact) => `${name} ${fact}.`))) {
    await client.call('memory.remember', { text });
  }
}

for (const claude of [true, false]) {
  test(`a history is imported and cited, and a memory is edited, kept and found again, ${claude ? 'with Claude' : 'with no model'}`, async ({
    launch,
  }) => {
    const app = await launch({ claude, light: true, settings: { capture: 'manual' } });
    app.fake.respond((request) => {
      if (request.toolResults.length > 0) return reply.text('I have proposed it.');
      if (request.lastUserText.endsWith(REMEMBER)) {
        return reply.toolCall('propose_memory', {
          text: 'I’m vegetarian',
          type: 'preference',
          quote: "I'm vegetarian",
        });
      }
      return citing(request, request.lastUserText.endsWith(COOK) ? 'vegetarian but I eat fish' : EVIDENCE);
    });
    const embedded = () =>
      expect.poll(async () => (await app.client.call('recall.status', {})).unembedded, { timeout: 120_000 }).toBe(0);

    await test.step('import', async () => {
      expect((await app.cli('import', writeSampleHistory(app))).status).toBe(0);
      await expect(conversations(app.page).getByRole('link').first()).toBeVisible();
      await embedded();
    });

    await test.step('a citation opens its message', async () => {
      await startWith(app.page, QUESTION);
      await answers(app.page)
        .getByRole('button', { name: /^Source/ })
        .and(app.page.getByRole('button', { name: EVIDENCE }))
        .click();
      const highlighted = app.page.locator('article[aria-current]');
      await expect(highlighted).toContainText(EVIDENCE);
      await expect(highlighted).toBeInViewport();
    });

    await test.step('a proposal is edited and approved', async () => {
      await startWith(app.page, REMEMBER);
      const answer = answers(app.page).last();
      await app.page.getByRole('log').getByRole('button', { name: 'Edit' }).click();
      const wording = app.page.getByRole('log').getByRole('textbox').first();
      await wording.fill(`${await wording.inputValue()} but I eat fish`);
      await app.page.getByRole('log').getByRole('button', { name: 'Approve' }).click();
      await expect(app.page.getByRole('log').getByRole('button', { name: 'Undo' })).toBeVisible();
      await expect(answer.getByText('Made without a model')).toHaveCount(claude ? 0 : 1);
    });

    await test.step('after a kill, it is found among a hundred others', async () => {
      await rememberUnrelatedThings(app);
      await app.restart();
      await embedded();
      await startWith(app.page, COOK);
      await answers(app.page)
        .getByText(claude ? /^101 standing memories/ : /^Recalled \d/)
        .click();
      await expect(
        app.page.getByRole('list', { name: claude ? 'Standing memory' : 'Recalled memories' }),
      ).toContainText(/vegetarian.? but I eat fish/);
      await expect(answers(app.page).getByRole('button', { name: /^Source.*but I eat fish/ })).toBeVisible();
    });
    expect(app.fake.refusals).toEqual([]);
  });
}

test.describe('with Claude', () => {
  test.use({ setup: { claude: true, settings: { capture: 'manual' } } });

  test('a reply streams, can be stopped and asked for again, and is safe Markdown', async ({ app: { page, fake } }) => {
    const image = `${fake.baseUrl}/pixel.png`;
    const fetched: string[] = [];
    page.on('request', (request) => fetched.push(request.url()));
    await expect(composer(page)).toBeFocused();
    await expectAccessible(page);

    fake.enqueue(reply.held(reply.text('Once upon a time')));
    await startWith(page, 'Tell me a story');
    await expect(page.getByRole('article', { name: 'Reply in progress' })).toContainText('Once');
    await page.getByRole('button', { name: 'Stop' }).click();
    await expect(answers(page)).toContainText(/Once\s*Stopped/);

    const markdown = `![a cat](${image}) <img src="${image}"> <b>raw</b> [run](javascript:void(0)) **bold**\n\n\`\`\`js\nconst n = 1;\n\`\`\``;
    fake.enqueue(reply.text(markdown));
    await act(answers(page), 'Answer again');
    const answer = answers(page).last();
    await expect(answer.getByRole('strong')).toHaveText('bold');
    await expect(answer).toContainText('<b>raw</b>');
    await expect(answer).toContainText('Image not loaded: a cat');
    await expect(answer.locator('img, a')).toHaveCount(0);
    expect(fetched).not.toContain(image);

    await expect(answer.locator('.hljs-keyword')).toHaveText('const');
    await answer.getByRole('button', { name: 'Copy code' }).click();
    await composer(page).press('ControlOrMeta+v');
    await expect(composer(page)).toHaveValue('const n = 1;\n');

    await expect(answer.getByRole('group', { name: 'Versions' })).toHaveText('2 of 2');
    await answer.getByRole('button', { name: 'Previous version' }).click();
    await expect(answers(page)).toContainText(/Once\s*Stopped\s*1 of 2/);
    await expectAccessible(page);
  });

  test('a failure has a way out, and no text is lost to it or to a kill', async ({ app }) => {
    app.fake.enqueue(reply.noCredit());
    await startWith(app.page, 'Is this thing on?');
    await expect(app.page.getByRole('log').getByRole('alert')).toContainText(/credit/i);
    await expect(app.page.getByRole('button', { name: 'Open settings' })).toBeVisible();
    await app.page.getByRole('button', { name: 'Try again' }).click();
    await expect(answers(app.page)).toContainText('Noted.');
    await expect(app.page.getByRole('article', { name: 'You' })).toContainText(['Is this thing on?']);

    await composer(app.page).fill('Half a thought');
    await expect.poll(async () => Object.values(await app.client.call('chat.drafts', {}))).toEqual(['Half a thought']);
    await app.restart();
    await conversations(app.page).getByRole('link').click();
    await expect(composer(app.page)).toHaveValue('Half a thought');
  });
});

test('a conversation is put in a project, renamed, searched for and deleted', async ({ app: { page, client } }) => {
  await client.call('chat.ask', { text: 'Something else entirely', threadId: 'new' });
  await startWith(page, 'The boiler is serviced every October');
  await expect(answers(page)).toContainText('Made without a model');

  await page.getByRole('combobox', { name: 'Project' }).click();
  await page.getByRole('option', { name: 'New project…' }).click();
  await page.getByRole('textbox', { name: 'Name' }).fill('House');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('combobox', { name: 'Project' })).toHaveText('House');

  await act(page.getByRole('article', { name: 'You' }), 'Remember this');
  await expect(page.getByRole('log').getByRole('button', { name: 'Approve' })).toBeVisible();

  await page.getByRole('button', { name: 'Conversation actions' }).click();
  await page.getByRole('menuitem', { name: 'Rename…' }).click();
  await page.getByRole('textbox', { name: 'Title' }).fill('Heating');
  await page.keyboard.press('Enter');
  await page.getByRole('searchbox', { name: 'Search conversations' }).fill('boiler');
  await expect(conversations(page).getByRole('link')).toHaveText(['Heating']);

  await page.getByRole('button', { name: 'Actions for Heating' }).click();
  await page.getByRole('menuitem', { name: 'Delete…' }).click();
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^(Forget|Delete)/ })
    .click();
  await expect(page.getByText('No title or message matches.')).toBeVisible();
  await expect(page.getByRole('heading', { name: 'What’s on your mind?' })).toBeVisible();
});

test('a draft keeps its project when the page is loaded again', async ({ app: { page, client } }) => {
  await client.call('conversations.create', { scope: 'House' });
  await page.getByRole('combobox', { name: 'Project' }).click();
  await page.getByRole('option', { name: 'House' }).click();
  await composer(page).fill('The alarm code');
  await expect.poll(() => client.call('chat.drafts', {})).toMatchObject({ home: 'The alarm code' });
  await page.reload();
  await expect(composer(page)).toHaveValue('The alarm code');
  await expect(page.getByRole('combobox', { name: 'Project' })).toHaveText('House');
});

test('where a routed message went is shown, and can be changed', async ({ app: { page, client } }) => {
  await client.call('chat.ask', { text: 'Sourdough starter feeding', threadId: 'new' });
  await say(page, 'Which tyres suit a gravel bike?');
  const typedAtOnce = 'And what pressure should they have on a wet day?';
  await page.keyboard.type(typedAtOnce, { delay: 5 });
  await expect(page.getByText('This started a new conversation.')).toBeVisible();
  await expect(composer(page)).toHaveValue(typedAtOnce);
  await page.getByRole('button', { name: 'Move to…' }).click();
  await page.getByRole('menuitem', { name: /Sourdough/ }).click();
  await expect(page.getByRole('article', { name: 'You' })).toContainText([/Sourdough/, /gravel bike/]);
  await expect(composer(page)).toHaveValue(typedAtOnce);
  await expect(conversations(page).getByRole('link')).toHaveCount(1);
});

test('an incognito conversation is erased when it is left', async ({ app: { page, client } }) => {
  await page.getByRole('button', { name: 'New incognito conversation' }).click();
  await say(page, 'A surprise party for Ana');
  await expect(answers(page)).toBeVisible();
  const id = new URL(page.url()).pathname.replace('/chat/', '');
  await composer(page).fill('and a cake');
  expect(await client.call('chat.drafts', {})).toEqual({});
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toMatch(/surprise|cake/);

  await page.getByRole('link', { name: 'Threads' }).click();
  await expect(page.getByText('The incognito conversation was erased')).toBeVisible();
  await expect(client.call('conversations.messages', { id })).rejects.toMatchObject({ code: 'not-found' });
  await page.goBack();
  await expect(page.getByText('This conversation is gone')).toBeVisible();
});

test('a long conversation opens at its end, and keeps its place as earlier messages load', async ({ app }) => {
  const { page } = app;
  const file = join(app.home, 'long.jsonl');
  const turns = Array.from({ length: 1000 }, (_, n) => ({
    conversation: 'long',
    role: n % 2 ? 'assistant' : 'user',
    content: `Turn ${n}.`,
  }));
  writeFileSync(file, turns.map((turn) => JSON.stringify(turn)).join('\n'));
  await app.cli('import', file);
  await conversations(page).getByRole('link').click();
  const log = page.getByRole('log');
  await expect(log.getByText('Turn 999.')).toBeInViewport();

  for (let slide = 0; slide < 3; slide++) {
    const top = log.getByText((await log.getByText(/^Turn/).first().textContent()) ?? '');
    const firstShown = await top.textContent();
    await log.evaluate((element) => element.scrollTo(0, 0));
    await expect(log.getByText(/^Turn/).first()).not.toHaveText(firstShown ?? '');
    await expect(top).toBeInViewport();
  }
  expect(await log.getByRole('article').count()).toBeLessThan(100);

  await page.getByRole('button', { name: 'Latest' }).click();
  await expect(log.getByText('Turn 999.')).toBeInViewport();
});

test('a folder and a capture mode are kept, and unfolding what was recalled keeps the place', async ({ app }) => {
  const { page, client } = app;
  for (let hive = 1; hive <= 12; hive++) await client.call('memory.remember', { text: `Hive ${hive} has bees.` });
  await page.setViewportSize({ width: 900, height: 420 });
  await page.getByRole('combobox', { name: 'When memories are proposed' }).click();
  await page.getByRole('option', { name: /^Only when asked/ }).click();
  // The desktop asks for a folder with a dialog of the system's.
  const folder = app.kind === 'browser' ? realpathSync(app.home) : null;
  if (folder !== null) {
    await page.getByRole('button', { name: 'Attach folder' }).click();
    await page.getByRole('dialog').getByRole('textbox').fill(folder);
    await page.keyboard.press('Enter');
  }
  await say(page, 'Which hive has bees?');

  const fold = page.getByText(/^Recalled 12 memories/);
  await fold.click();
  await expect(page.getByRole('button', { name: 'Latest' })).toBeVisible();
  await expect(fold).toBeInViewport();
  expect((await client.call('conversations.list', {})).conversations).toMatchObject([{ capture: 'manual', folder }]);
});

test('a citation that was followed has a way back', async ({ app }) => {
  const { page } = app;
  const file = join(app.home, 'bees.jsonl');
  writeFileSync(file, JSON.stringify({ conversation: 'bees', role: 'user', content: 'The queen is marked blue.' }));
  await app.cli('import', file);
  await startWith(page, 'How is the queen marked?');
  await page.getByText(/^Recalled 1 memory/).click();
  await page.getByRole('list', { name: 'Recalled memories' }).getByRole('button').click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('bees');
  await page.getByRole('button', { name: 'Back', exact: true }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('How is the queen marked?');
});

test('instructions and memory reach the model, a correction is approved in place, and only the user forgets', async ({
  launch,
}) => {
  const app = await launch({ claude: true, settings: { capture: 'manual' } });
  const { page, client } = app;
  const { id } = await client.call('memory.remember', { text: 'Ana is my sister' });
  await client.call('memory.remember', { text: 'I see Dr Holt at the clinic' });
  app.fake.respond(({ toolResults, lastUserText }) => {
    if (toolResults.length > 0) return reply.text('That is waiting for you.');
    if (lastUserText.endsWith('the clinic')) return reply.toolCall('forget', { phrase: 'clinic' });
    return reply.toolCall('correct_memory', { id, was: 'mistake', text: 'Ana is my cousin', quote: 'my cousin' });
  });
  const memories = async () => (await client.call('memory.standing', {})).text;

  await page.getByRole('link', { name: 'Settings' }).click();
  await page.getByRole('button', { name: 'Instructions' }).click();
  await page.getByRole('textbox', { name: 'Your instructions' }).fill('Answer in haiku.');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect.poll(memories).toContain('haiku');

  await page.getByRole('link', { name: 'Chat' }).click();
  await say(page, "No, she's my cousin");
  await expect(answers(page)).toContainText('never having been true');
  await answers(page).getByRole('button', { name: 'Approve' }).click();
  await expect.poll(memories).toContain('Ana is my cousin');

  await page.getByText(/^2 standing memories/).click();
  await page.getByRole('button', { name: 'Show exactly what was sent' }).click();
  await expect(page.getByRole('group', { name: 'Instructions and standing memory' })).toContainText(
    /haiku[^]*my sister/,
  );
  await expectAccessible(page);
  await page.getByRole('dialog').getByRole('button', { name: 'Close' }).click();

  await say(page, 'Forget what I said about the clinic');
  const offer = page.getByRole('group', { name: 'Offer to forget' });
  await expect(offer).toContainText('Dr Holt');
  await offer.getByRole('button', { name: 'Forget…' }).click();
  expect(await memories()).toContain('clinic');
  await page.getByRole('dialog').getByRole('button', { name: 'Forget', exact: true }).click();
  await expect.poll(memories).not.toContain('clinic');
  await expect(page.getByText(/clinic/)).toHaveCount(0);
  expect(app.fake.refusals).toEqual([]);
});
