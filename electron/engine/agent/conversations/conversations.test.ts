import { describe, expect, test } from 'vitest';
import { ReverieError } from '#shared/errors.ts';
import { testEngine } from '../../../testing/engine.ts';
import { pdfOf } from '../../../testing/import-files.ts';
import { promptOf, scriptedModel } from '../../../testing/scripted-model.ts';

const named = (title) => JSON.stringify({ title });

function open(titler = () => named('Tending an orchard'), settings = {}, answer = 'An answer about ladders.') {
  const model = scriptedModel((request) => (request.purpose === 'title' ? titler(request) : answer));
  const t = testEngine({ model, settings: { capture: 'manual', modelTitles: true, ...settings } });
  return {
    t,
    asked: () => model.requests.filter(({ purpose }) => purpose === 'title'),
    titleOf: async (id) => (await t.call('threads.show', { id })).thread.title,
    say: async (text, threadId = 'new') => {
      const sent = await t.call('chat.ask', { text, threadId });
      await t.idle();
      return sent;
    },
  };
}

describe('a title', () => {
  test('is written once, by the cheap model, from what the user said, as background spend', async () => {
    const { t, asked, titleOf, say } = open();
    const { threadId } = await say('When do I prune quinces?');
    await say('And pears?', threadId);
    expect(await titleOf(threadId)).toBe('Tending an orchard');
    expect(asked()).toMatchObject([{ role: 'consolidation' }]);
    expect(promptOf(asked()[0])).toBe('<message>When do I prune quinces?</message>');
    expect((await t.call('spend.summary', {})).budget.spentUsd).toBeGreaterThan(0);
  });

  test('waits for a subject, and after three failures is left as it is, with no alarm', async () => {
    const waiting = open((request) => named(promptOf(request).includes('quinces') ? '"Quinces"' : ''));
    const { threadId } = await waiting.say('Hi');
    expect(await waiting.titleOf(threadId)).toBe('Hi');
    await waiting.say('About quinces', threadId);
    expect(await waiting.titleOf(threadId)).toBe('Quinces');

    const { t, asked, titleOf, say } = open(() => Promise.reject(new ReverieError('unavailable', 'Down.')));
    const failing = (await say('One')).threadId;
    for (const text of ['Two', 'Three', 'Four']) await say(text, failing);
    expect([await titleOf(failing), asked().length]).toEqual(['One', 3]);
    expect((await t.call('threads.overview', {})).threads.filter(({ failure }) => failure)).toEqual([]);
  });

  test('never replaces the user’s, even one given while the model is at work', async () => {
    const { promise, resolve } = Promise.withResolvers<string>();
    const { t, asked, titleOf, say } = open(() => promise);
    const { id } = await t.call('conversations.create', { title: 'Mine' });
    const { messageId } = await say('Quinces', id);
    await t.call('chat.edit', { messageId, text: 'Pears' });
    const { threadId } = await t.call('chat.ask', { text: 'Plums', threadId: 'new' });
    await expect.poll(asked).toHaveLength(1);
    await t.call('conversations.update', { id: threadId, title: 'Mine too' });
    resolve(named('The model’s'));
    await t.idle();
    expect([await titleOf(id), await titleOf(threadId), asked().length]).toEqual(['Mine', 'Mine too', 1]);
  });

  test.each([
    ['in incognito', {}, true],
    ['past the budget', { dailyBudget: 0 }, false],
    ['when switched off', { modelTitles: false }, false],
  ])('is not asked for %s', async (_, settings, incognito) => {
    const { t, asked, titleOf, say } = open(undefined, settings);
    const { id } = await t.call('conversations.create', { incognito });
    await say('Quinces', id);
    expect([await titleOf(id), asked()]).toEqual(['Quinces', []]);
  });

  test('goes with the message that it was made from, when that is edited or forgotten', async () => {
    const { t, titleOf, say } = open((request) => named(promptOf(request).includes('Rome') ? 'Italy' : 'France'));
    const { threadId, messageId } = await say('A week in Rome');
    const edited = await t.call('chat.edit', { messageId, text: 'A week in Paris' });
    await t.idle();
    expect(await titleOf(threadId)).toBe('France');
    await t.call('forget.apply', { target: { kind: 'block', id: edited.messageId } });
    expect(await titleOf(threadId)).toBe('A week in Rome');
  });
});

test('pinned conversations come first; archived ones are out of the list, but found, and back when written in', async () => {
  const { t, say } = open(undefined, { modelTitles: false });
  const ids = [];
  for (const text of ['Apples', 'Pears', 'Quinces']) ids.push((await say(text)).threadId);
  const listed = async (input = {}) =>
    (await t.call('conversations.list', input)).conversations.map(({ title }) => title);
  await t.call('conversations.shelve', { id: ids[0], shelf: 'pinned' });
  await t.call('conversations.shelve', { id: ids[2], shelf: 'archived' });

  expect([await listed(), await listed({ limit: 1 })]).toEqual([['Apples', 'Pears'], ['Apples']]);
  expect(await t.call('conversations.list', {})).toMatchObject({ total: 2, archived: 1 });
  expect([await listed({ shelf: 'archived' }), await listed({ query: 'quinces' })]).toEqual([['Quinces'], ['Quinces']]);
  t.models.model = null;
  expect(await t.call('chat.ask', { text: 'And another thing' })).toMatchObject({ threadId: ids[1] });

  for (const id of [ids[0], ids[2]]) await say('More', id);
  expect((await t.call('conversations.list', {})).conversations.map(({ shelf }) => shelf)).toEqual([
    'pinned',
    null,
    null,
  ]);
  const { id } = await t.call('conversations.create', { incognito: true });
  await expect(t.call('conversations.shelve', { id, shelf: 'pinned' })).rejects.toThrow(/incognito/);
});

test('finding goes by how words read, takes any sign as text, and passes over versions that were left', async () => {
  const { t, say } = open(undefined, { modelTitles: false }, 'It is **very** good.');
  const { threadId: id, messageId } = await say('The CAFÉ, or the cafe? 100% (sure)');
  await t.call('chat.edit', { messageId: (await say('A left café', id)).messageId, text: 'Tea' });
  await t.idle();
  const find = (text) => t.call('conversations.find', { id, text });

  expect(await find('Cafe')).toEqual({ messages: [{ id: messageId, count: 2 }], spellings: ['cafe', 'café'] });
  expect((await find('very  good')).messages).toHaveLength(2);
  expect((await find('% (s')).messages).toHaveLength(1);
  for (const text of ['', ' ', '.*', '\u0301']) expect((await find(text)).messages).toEqual([]);
});

test('finding looks in the names and the text of attached files', async () => {
  const { t } = open(undefined, { modelTitles: false }, 'Noted.');
  const base64 = pdfOf(['The tenant is Ana', 'The DEPOT is held. One depot only']).toString('base64');
  const file = await t.call('attachments.add', { name: 'lease.pdf', base64 });
  const { threadId: id, messageId } = await t.call('chat.ask', { text: '', threadId: 'new', attachmentIds: [file.id] });
  const find = async (text) => (await t.call('conversations.find', { id, text })).messages;

  const passage = { page: 2, times: 2, excerpt: 'The DEPOT is held. One depot only' };
  expect(await find('depot')).toMatchObject([{ id: messageId, count: 1, file: { passage } }]);
  expect(await find('LEASE')).toMatchObject([{ id: messageId, count: 1, file: { passage: null } }]);
  expect(await find('Attached')).toEqual([]);
});

test('as Markdown it is the line as it stands, and neither a title nor an open block of code spoils what follows', async () => {
  const { t, say } = open(undefined, { modelTitles: false }, 'Try:\n\n```js\nprune(');
  const { threadId: id, messageId } = await say('Hwo?');
  await t.call('chat.edit', { messageId, text: 'How?' });
  await t.idle();
  await t.call('conversations.update', { id, title: '../<b>Café</b> *now*' });
  const { fileName, markdown } = await t.call('conversations.markdown', { id });
  expect(fileName).toMatch(/^2026-05-1\d-b-café-b-now\.md$/);
  expect(markdown.replace(/_2026-05-1\d_/, 'DAY')).toBe(
    '# ../\\<b\\>Café\\</b\\> \\*now\\*\n\nDAY\n\n## You\n\nHow?\n\n## Reverie\n\nTry:\n\n```js\nprune(\n```\n',
  );
});
