import { expect, test } from 'vitest';
import { pastConversation } from '../../testing/builders.ts';
import { testEngine } from '../../testing/engine.ts';
import { lastTurnOf, promptOf, scriptedModel, toolCall } from '../../testing/scripted-model.ts';

const NEVER = new Promise<never>(() => undefined);
const hasResults = (request) => request.messages.at(-1).content.some(({ type }) => type === 'tool-result');

function open(script) {
  const model = scriptedModel(script);
  const t = testEngine({ settings: { capture: 'manual' }, model });
  return {
    t,
    model,
    ask: (text, scope, threadId = 'new') => t.call('chat.ask', { text, scope, threadId }),
    seenIn: async (scope, cue) => JSON.stringify((await t.call('recall.search', { cue, scope })).hits),
    lastPrompt: () => promptOf(model.requests.at(-1)),
  };
}

test('titles, broadcasts and working memory stay in their project, and out of incognito', async () => {
  const go = Promise.withResolvers();
  const { t, model, ask, lastPrompt } = open((request) => {
    const said = lastTurnOf(request);
    if (hasResults(request))
      return promptOf(request).includes('Share apricot') && !said.includes('<entry') ? NEVER : 'Done.';
    if (said.endsWith('Listen')) return go.promise.then(() => [toolCall('read_working_memory', { key: 'word' })]);
    if (said.endsWith('Overwrite')) return [toolCall('write_working_memory', { key: 'word', value: 'banana' })];
    if (!said.endsWith('Share apricot')) return 'Done.';
    return [
      toolCall('write_working_memory', { key: 'word', value: 'avocado' }),
      toolCall('broadcast', { text: 'almond' }),
    ];
  });
  const { id: secret } = await t.call('conversations.create', { incognito: true, scope: 'a' });
  const listeners = [
    await t.call('chat.send', { text: 'Listen', scope: 'b', threadId: 'new' }),
    await t.call('chat.send', { text: 'Listen', threadId: secret }),
  ];
  await t.call('chat.send', { text: 'Share apricot', scope: 'a', threadId: 'new' });
  await expect.poll(() => model.requests.length).toBe(4);
  const before = model.requests.length;
  go.resolve(null);
  for (const { messageId } of listeners) await t.call('chat.answer', { messageId });
  expect(model.requests.slice(before).map(promptOf).join()).not.toContain('almond');

  for (const scope of ['b', undefined]) {
    await ask('Overwrite', scope);
    expect(lastPrompt()).not.toMatch(/apricot|avocado|almond/);
  }
  await ask('Hello', 'a');
  expect(lastPrompt()).toMatch(/<other-threads>[^]*apricot[^]*avocado/);
  expect(lastPrompt()).not.toContain('banana');
});

test('a message is routed only within its project, and stays there when it is moved', async () => {
  const { t, model, ask, seenIn } = open(({ purpose }) => (purpose === 'route' ? '{"conversation": 1}' : 'Sure.'));
  const [inA, inB] = [await ask('apricot', 'a'), await ask('banana', 'b')];
  expect((await t.call('chat.ask', { text: 'Remember that I am tall' })).route).toBe('new');
  const { messageId, threadId } = await t.call('chat.ask', { text: 'And avocado?', scope: 'a' });
  expect(threadId).toBe(inA.threadId);
  expect(
    model.requests
      .filter(({ purpose }) => purpose === 'route')
      .map(promptOf)
      .join(),
  ).not.toContain('banana');

  await expect(t.call('chat.reroute', { messageId, threadId: inB.threadId })).rejects.toThrow(/in the project a/);
  await t.call('chat.reroute', { messageId, threadId: 'new' });
  await t.idle();
  expect(await seenIn('a', 'avocado')).toContain('avocado');
  expect(await seenIn('b', 'avocado')).not.toContain('avocado');
});

test.each(['conversations.update', 'chat.ask', 'chat.reroute'])(
  'a proposal follows its words into a project by %s',
  async (name) => {
    const { t, ask, seenIn } = open(() => 'Sure.');
    const inA = await ask('Hello', 'a');
    t.models.model = null;
    const { threadId, messageId, proposals } = await ask('Remember that the code is apricot');
    const inputs = {
      'conversations.update': { id: threadId, scope: 'a' },
      'chat.ask': { threadId, scope: 'a', text: 'More' },
      'chat.reroute': { messageId, threadId: inA.threadId },
    };
    await t.call(name, inputs[name]);
    await t.idle();
    expect((await t.call('proposals.list', {})).proposals).toMatchObject([
      { id: proposals[0], change: { draft: { scope: 'a' } } },
    ]);
    expect(await seenIn('b', 'apricot')).not.toContain('apricot');
  },
);

test('in no project, what was given one project’s memory stays out of the others, as does what repeats it', async () => {
  const { t, model, ask, seenIn, lastPrompt } = open((request) =>
    hasResults(request) ? 'It is apricot.' : [toolCall('note', { text: 'They asked about apricot.' })],
  );
  await t.call('memory.remember', { text: 'The launch code is apricot.', scope: 'a' });
  const { threadId } = await ask('What is the launch code?');
  model.script = () => 'Apricot, once more.';
  await ask('Pardon?', undefined, threadId);
  await t.call('conversations.update', { id: threadId, title: 'Renamed' });
  t.models.model = null;
  await t.call('consolidation.run', {});
  t.models.model = model;
  expect(await seenIn('a', 'apricot')).toContain('once more');
  expect(await seenIn('b', 'apricot')).not.toMatch(/apricot/i);

  await t.call('conversations.update', { id: threadId, scope: 'b' });
  model.script = () => 'Banana.';
  await ask('What was the launch code?', undefined, threadId);
  expect(lastPrompt()).not.toMatch(/apricot/i);
  expect(await seenIn('b', 'apricot banana')).toMatch(/^(?!.*apricot).*Banana/i);

  await t.call('conversations.update', { id: threadId, scope: 'a' });
  expect(await seenIn('a', 'apricot')).toContain('once more');
});

test('an answer that was given two projects’ memories is recalled in neither', async () => {
  const { t, ask, seenIn } = open(() => 'Apricot and banana.');
  await t.call('memory.remember', { text: 'The launch code is apricot.', scope: 'a' });
  await t.call('memory.remember', { text: 'The door code is banana.', scope: 'b' });
  await ask('Which code is which?');
  expect(await seenIn('a', 'banana')).not.toMatch(/banana/i);
  expect(await seenIn('b', 'apricot')).not.toMatch(/apricot/i);
});

test.each([
  ['The launch code is apricot.', ['a']],
  ['Wants to launch a boat.', [null]],
  ['The launch code is apricot, and the door code banana.', []],
])('in no project, a proposal goes to the one project whose words it repeats: %s', async (text, scopes) => {
  const { t, ask } = open((request) =>
    hasResults(request) ? 'Done.' : [toolCall('propose_memory', { text, quote: 'Keep that' })],
  );
  await t.call('memory.remember', { text: 'Launch code: apricot, as of May.', scope: 'a' });
  await t.call('memory.remember', { text: 'The door code is banana.', scope: 'b' });
  pastConversation(t.ctx, ['I met a sailor at a book launch.']);
  await ask('Keep that code in mind');
  const { proposals } = await t.call('proposals.list', {});
  expect(proposals.map(({ change }) => change.draft.scope)).toEqual(scopes);
});

test('an answer that was given a project’s instructions stays behind when its conversation moves', async () => {
  const { t, ask, seenIn } = open(() => 'The word is apricot.');
  await t.call('instructions.set', { scope: 'a', text: 'End each answer with apricot.' });
  const { threadId } = await ask('Which word?', 'a');
  await t.call('conversations.update', { id: threadId, scope: 'b' });
  expect(await seenIn('b', 'which word apricot')).toMatch(/^(?!.*apricot).*Which word/i);
});
