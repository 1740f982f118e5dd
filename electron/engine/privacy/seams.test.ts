import { describe, expect, test, vi } from 'vitest';
import { draftOf } from '#shared/proposal.ts';
import { DAY } from '#shared/time.ts';
import { pastConversation } from '../../testing/builders.ts';
import { consolidationReply } from '../../testing/consolidator.ts';
import { testEngine } from '../../testing/engine.ts';
import { folderOf, jsonLines, pdfOf } from '../../testing/import-files.ts';
import { lastTurnOf, promptOf, scriptedModel, toolCall } from '../../testing/scripted-model.ts';
import { transcriptIn } from '../../testing/transcripts.ts';

const quiet = (options = {}) =>
  testEngine({ lifetime: 'short', ...options, settings: { capture: 'manual', review: 'manual', ...options.settings } });
const person = (name, fields = {}) => ({ name, kind: 'person', otherNames: [], which: null, page: null, ...fields });
const mark = (t, id) => t.call('privacy.set', { id, private: true });
const isPrivate = async (t, id) => (await t.call('privacy.get', { id })).private;
const messagesOf = async (t, id) => (await t.call('conversations.messages', { id })).messages;
const asClient = async (t, method, input, connected = false) =>
  JSON.stringify(await t.client({ client: 'cursor', connected }).call(method, input));

/** The user says something, and the extractor gives this for it. Gives what is then proposed. */
async function extract(t, said, { memory, loop, closes, scope }) {
  t.skip(DAY);
  const evidence = { message: 'm1', quote: said };
  t.models.model = scriptedModel((request) => {
    const reply = consolidationReply(request, { memories: memory && [{ quote: said, text: said, ...memory }] });
    if (request.purpose !== 'extract') return reply;
    const loops = loop ? [{ ...evidence, ...loop }] : [];
    const closedLoops = closes ? [{ ...evidence, loop: 'l1', outcome: 'done' }] : [];
    return JSON.stringify({ ...JSON.parse(reply), loops, closedLoops });
  });
  const { thread } = pastConversation(t.ctx, [said], { capture: 'background', scope });
  await t.call('consolidation.run', {});
  return (await t.call('proposals.list', { threadId: thread.id })).proposals[0];
}

async function learn(t, said, found) {
  const { id } = await extract(t, said, found);
  const { blockIds } = await t.call('proposals.approve', { id });
  await t.call('pages.catchUp', {});
  return blockIds[0] ?? id;
}

describe('pages', () => {
  const therapist = person('Quentin', { which: 'my therapist' });

  test('a name that is only in a quote, or that the user has edited out, is not given with the memory', async () => {
    const t = quiet();
    await learn(t, 'My therapist Quentin rows.', { memory: { text: 'Quentin rows.', about: [therapist] } });
    const about = [person('Zelda', { which: 'my sponsor' })];
    const { id } = await extract(t, 'My sponsor Zelda swims.', { memory: { about } });
    await t.call('proposals.edit', { id, drafts: [draftOf({ text: 'Zelda swims.' })] });
    await t.call('proposals.approve', { id });

    expect(await t.call('pages.show', { page: 'my therapist' })).toMatchObject({ name: 'Quentin', memories: 1 });
    for (const page of ['Quentin', 'Zelda'])
      expect(await asClient(t, 'pages.show', { page }, true)).not.toMatch(/therapist|sponsor/);
  });

  test('the extractor cannot pass on a private name, in a memory or as a subject', async () => {
    const t = quiet();
    await learn(t, 'My friend Quentin rows.', { memory: { about: [person('Quentin')] } });
    const told = 'My therapist suggests lithium.';
    await learn(t, told, { memory: { about: [{ ...therapist, page: 'p1' }], private: true } });

    const borrowing = await extract(t, 'Then Quentin sang.', { memory: { text: 'Quentin, a therapist, sings.' } });
    expect(borrowing.private).toBe(true);
    const about = ['Lithium', 'Sleep'].map((name) => person(name, { kind: 'subject' }));
    await learn(t, 'I go to bed at ten.', { memory: { about } });
    expect(await asClient(t, 'pages.show', { page: 'Sleep' })).not.toMatch(/lithium/i);
  });

  test('a name that the user gave is withheld if it repeats a private one, or was given to something private', async () => {
    const t = quiet();
    await learn(t, 'My friend Quentin rows.', { memory: { about: [person('Quentin')] } });
    const secret = (text, subject) => learn(t, text, { memory: { about: [subject], private: true } });
    await secret('Quentin, or Marsh, owes money.', person('Quentin', { page: 'p1', otherNames: ['Marsh'] }));
    await secret('I love Zelda.', person('Zelda'));
    const nameFor = async (page) => JSON.parse(await asClient(t, 'pages.show', { page })).name;

    await t.call('pages.rename', { id: 'Quentin', name: 'Quentin J. Marsh' });
    expect(await nameFor('Quentin')).toBe('Quentin');
    await t.call('pages.rename', { id: 'Quentin', name: 'Tintin' });
    expect(await nameFor('Quentin')).toBe('Tintin');
    await t.call('pages.rename', { id: 'Zelda', name: 'Sweetheart' });
    await t.call('pages.join', { id: 'Tintin', intoId: 'Sweetheart' });
    expect(await asClient(t, 'pages.show', { page: 'Quentin' })).not.toMatch(/Sweetheart|Zelda|Marsh/);
    expect(await t.call('pages.show', { page: 'Quentin' })).toMatchObject({ name: 'Sweetheart' });
  });

  test('a project’s page keeps what is filed on it, and stays hidden, through a rename and a merge', async () => {
    const t = quiet();
    for (const scope of ['oven', 'kiln']) await t.call('memory.remember', { text: `${scope} builds.`, scope });
    await learn(t, 'I am proud of oven, the bakery.', {
      memory: { about: [person('oven', { kind: 'project', otherNames: ['the bakery'] })] },
    });
    const pages = async (hidden) =>
      (await t.call('pages.list', { hidden })).pages.map(({ name, memories }) => [name, memories]);

    await t.client({ client: 'cursor', connected: true, folder: '/code/oven' }).call('pages.show', { page: 'oven' });
    await t.call('memory.remember', { text: 'We might call it Hob.' });
    await t.call('pages.hide', { id: 'oven' });
    await t.call('projects.rename', { from: 'oven', to: 'hob' });
    expect((await t.call('clients.log', {})).receipts).toMatchObject([{ scope: 'hob' }]);
    await t.call('pages.catchUp', {});
    expect([await pages(false), await pages(true)]).toEqual([[['kiln', 1]], [['hob', 3]]]);
    await t.call('projects.rename', { from: 'hob', to: 'Oven' });
    await t.call('projects.merge', { from: 'Oven', into: 'kiln' });
    expect(await t.call('pages.show', { page: 'kiln' })).toMatchObject({
      name: 'kiln',
      memories: 3,
      otherNames: ['oven', 'the bakery'],
    });
    expect(await t.call('pages.show', { page: 'hob' })).toMatchObject({ name: 'kiln' });
  });

  test('a client, a subagent and a file’s page are no people, and a client is not sent to the command line', async () => {
    const t = quiet();
    const { call } = t.client({ client: 'cursor', connected: true });
    await call('clients.propose', { client: 'cursor', text: 'Uses pnpm.', excerpt: 'i use pnpm' });
    const transcript = transcriptIn(t, 's1', '/');
    transcript.say('user', 'look into it');
    await call('hooks.transcript', {
      ...transcript.session,
      said: { kind: 'report', text: 'It is the cache.', by: 'Explore' },
    });
    const base64 = pdfOf(['the tenant', 'the deposit']).toString('base64');
    const { id } = await t.call('attachments.add', { name: 'lease.pdf', base64 });
    await t.call('chat.ask', { text: 'keep this', threadId: 'new', attachmentIds: [id] });
    await t.call('pages.catchUp', {});

    expect((await t.call('pages.list', {})).pages).toEqual([]);
    await expect(call('pages.show', { page: 'cursor' })).rejects.toThrow(/Try recall\.$/);
  });
});

describe('open loops', () => {
  test('what the extractor words from a private loop is private, and from a project’s is in that project', async () => {
    const t = quiet();
    await learn(t, 'I must book the biopsy.', { loop: { text: 'Book the biopsy', private: true } });
    await learn(t, 'I must pay Brodbeck.', { loop: { text: 'Pay Brodbeck' }, scope: 'oven' });

    expect(await extract(t, 'I will go on Friday.', { loop: { text: 'Go for the biopsy' } })).toMatchObject({
      private: true,
    });
    expect(await extract(t, 'I will ring them.', { loop: { text: 'Ring Brodbeck' } })).toMatchObject({
      change: { draft: { scope: 'oven' } },
    });
  });

  test('the closing of a loop that is marked later is hidden with it', async () => {
    const t = quiet();
    const id = await learn(t, 'I must book the biopsy.', { loop: { text: 'Book the biopsy' } });
    await extract(t, 'That is done.', { closes: true });
    expect(await asClient(t, 'proposals.count', {})).toContain('"pending":1');
    await mark(t, id);
    expect(await asClient(t, 'proposals.count', {})).toContain('"pending":0');
  });
});

describe('reminders', () => {
  const quote = 'Remind me to order labels';
  const setting = (text) =>
    scriptedModel((request) =>
      lastTurnOf(request).endsWith('Now.') ? [toolCall('remind', { text, when: 'tomorrow', quote })] : 'Yes.',
    );
  const listed = async (t) => (await t.call('reminders.list', {})).reminders;

  test('one is as private as the reply that set it, whichever message it quotes and whichever version is left', async () => {
    const t = quiet({ model: setting('Order labels for the lithium') });
    const { threadId } = await t.call('chat.ask', { text: quote, threadId: 'new' });
    await t.call('memory.remember', { text: 'I take lithium.', private: true });
    const { messageId } = await t.call('chat.ask', { text: 'Now.', threadId });
    expect(await listed(t)).toMatchObject([{ private: true }]);
    await t.call('chat.answer', await t.call('chat.edit', { messageId, text: 'Later.' }));
    expect(await listed(t)).toMatchObject([{ private: true }]);
  });

  test('one cannot be worded from two projects, and one that is worded from its own stays there', async () => {
    const t = quiet({ model: setting('Order labels from Brodbeck') });
    await t.call('memory.remember', { text: 'We order labels from Brodbeck.', scope: 'oven' });
    await t.call('memory.remember', { text: 'We order labels in May.', scope: 'kiln' });
    await t.call('chat.ask', { text: `${quote}. Now.`, threadId: 'new' });
    expect(await listed(t)).toEqual([]);

    const { threadId } = await t.call('chat.ask', { text: `${quote}. Now.`, threadId: 'new', scope: 'oven' });
    await t.call('conversations.update', { id: threadId, scope: 'kiln' });
    expect(await listed(t)).toMatchObject([{ scope: 'oven' }]);
  });

  test('an answer that brought up a project’s reminder does not follow its conversation to another', async () => {
    const model = scriptedModel((request) => (promptOf(request).includes('Brodbeck') ? 'Pay Brodbeck.' : 'Hello.'));
    const t = quiet({ model });
    await t.call('reminders.set', { text: 'Pay Brodbeck', when: 'now', scope: 'oven' });
    const { threadId, answer } = await t.call('chat.ask', { text: 'Hello', threadId: 'new', scope: 'oven' });
    expect(answer).toBe('Pay Brodbeck.');
    expect(await t.call('chat.ask', { text: 'Again', threadId, scope: 'kiln' })).toMatchObject({ answer: 'Hello.' });
  });
});

test('a file that was written from a project’s memory is not read once its conversation is in another', async () => {
  const calls = [];
  const model = scriptedModel(() => calls.shift() ?? 'Done.');
  const t = quiet({ model });
  const run = vi.spyOn(t.ctx.sandbox, 'run').mockResolvedValue({ output: '', error: null, written: [] });
  await t.call('memory.remember', { text: 'We pay Brodbeck.', scope: 'oven' });
  calls.push([toolCall('write_file', { name: 'Plan.md', text: 'Pay Brodbeck' })]);
  const { threadId } = await t.call('chat.ask', { text: 'Plan it', threadId: 'new', scope: 'oven' });

  const read = () => toolCall('read_file', { path: './Plan.md' });
  calls.push(
    [read(), toolCall('list_files', {}), toolCall('run_code', { code: '1' })],
    [toolCall('write_file', { name: 'Plan.md', text: 'Fire it' })],
    [read()],
  );
  await t.call('chat.ask', { text: 'Go on', threadId, scope: 'kiln' });
  expect(promptOf(model.requests.at(-1))).not.toContain('Brodbeck');
  expect(lastTurnOf(model.requests.at(-3))).not.toContain('Plan.md');
  expect(run.mock.calls[0][1]).toEqual([]);
  expect(lastTurnOf(model.requests.at(-1))).toContain('Fire it');
});

test('the list of marks names an import by its file', async () => {
  const t = quiet();
  const folder = folderOf({ 'diary.jsonl': jsonLines({ role: 'user', content: 'I slept badly.' }) });
  await t.call('imports.run', { paths: [`${folder}/diary.jsonl`], private: true });
  expect((await t.call('privacy.list', {})).marks).toMatchObject([{ name: 'the import of diary.jsonl' }]);
});

test.each(['at rest', 'at work'])(
  'a title made from a private message makes private what is told it, %s',
  async (how) => {
    const model = scriptedModel((request) => {
      if (request.purpose === 'title')
        return JSON.stringify({ title: /biopsy/.test(promptOf(request)) ? 'Biopsy' : '' });
      return lastTurnOf(request).endsWith('Wait') ? new Promise(() => undefined) : 'Yes.';
    });
    const t = quiet({ model, lifetime: 'long', settings: { modelTitles: true } });
    const { id: threadId } = await t.call('conversations.create', {});
    for (const text of ['Hello', 'About the biopsy', 'Thanks']) {
      await t.call('chat.ask', { text, threadId });
      await t.idle();
    }
    await mark(t, (await messagesOf(t, threadId))[2].id);
    if (how === 'at work') {
      await t.call('chat.send', { text: 'Wait', threadId });
      // So many newer ones that it is named only for being at work.
      t.skip(DAY);
      for (let count = 0; count < 5; count++) pastConversation(t.ctx, ['Good morning']);
    }

    const other = await t.call('chat.ask', { text: 'Anything new?', threadId: 'new' });
    expect(promptOf(model.requests.find((request) => lastTurnOf(request).endsWith('\nAnything new?')))).toContain(
      'Biopsy',
    );
    expect(await isPrivate(t, (await messagesOf(t, other.threadId))[1].id)).toBe(true);
  },
);
