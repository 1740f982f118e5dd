import { once } from 'node:events';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { pdfOf } from '../../testing/import-files.ts';
import { reply, startFakeAnthropic } from '../../testing/fake-anthropic/index.ts';
import { CHAT_MODEL, EMBEDDING_MODEL, startFakeCompletions } from '../../testing/fake-completions/index.ts';
import { scratchFolder } from '../../testing/gguf.ts';
import { scratchUser } from '../../testing/scratch-user.ts';
import { checkProviders } from '../machine/provider-checks.ts';
import { openHost } from '../wiring/index.ts';
import { distanceTo, environmentKeyFor, readAddress } from './addresses.ts';

async function fakeOf(dialect) {
  const fake = await startFakeCompletions(dialect);
  onTestFinished(fake.close);
  // Well-formed for whichever job asks, and empty.
  const empty = ({ type }) => ({ array: [], string: 'A summary.', integer: 1 })[type];
  fake.respond(({ response_format: format }) => {
    const fields = Object.entries(format?.json_schema.schema.properties ?? {});
    return {
      text: format ? JSON.stringify(Object.fromEntries(fields.map(([name, one]) => [name, empty(one)]))) : 'Noted.',
    };
  });
  return { ...fake, heard: () => JSON.stringify(fake.requests) };
}

async function serving(answer: RequestListener) {
  const server = createServer(answer);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `127.0.0.1:${server.address().port}`;
}

async function setUp(env = {}) {
  const home = scratchFolder();
  const host = await openHost({ env: { REVERIE_HOME: home, ...env }, lifetime: 'short' });
  onTestFinished(() => host.close());
  const { call } = host.client('user');
  async function add(name, dialect = name) {
    const fake = await fakeOf(dialect);
    const preset = fake.apiKey && dialect !== 'other' ? dialect : undefined;
    const added = await call('providers.add', { name, baseUrl: fake.baseUrl, key: fake.apiKey, preset });
    return { ...fake, added, ref: `${name}/${CHAT_MODEL}` };
  }
  const ask = (text, more = {}) => call('chat.ask', { text, threadId: 'new', ...more });
  return { home, call, add, ask };
}

async function withClaude() {
  const claude = await startFakeAnthropic();
  onTestFinished(claude.close);
  return { claude, ...(await setUp({ ANTHROPIC_API_KEY: claude.apiKey, ANTHROPIC_BASE_URL: claude.baseUrl })) };
}

test('each kind of server is told apart, and offers only its chat model, with what it takes and costs', async () => {
  const { add, call, ask } = await setUp();
  const free = { input: 0, output: 0 };
  for (const [name, dialect, card] of [
    ['a', 'ollama', { onMachine: true, usdPerMillion: free, images: true, contextTokens: 4096 }],
    ['b', 'lm-studio', { onMachine: true, images: true }],
    ['c', 'llama-server', { onMachine: true, images: false, contextTokens: 16_384 }],
    ['d', 'vllm', { onMachine: true, images: false, contextTokens: 16_384 }],
    ['e', 'openai', { onMachine: false, usdPerMillion: null, images: true }],
    ['f', 'gemini', { onMachine: false, usdPerMillion: null, contextTokens: 16_384 }],
    ['g', 'openrouter', { onMachine: false, usdPerMillion: { input: 3, output: 15 }, images: true }],
    ['h', 'other', { onMachine: false, usdPerMillion: null, images: false }],
  ]) {
    const { added, ref } = await add(name, dialect);
    expect(added).toMatchObject({
      preset: dialect === 'other' ? null : dialect,
      models: [{ ref, pdfs: false, ...card }],
    });
  }
  await expect(call('providers.use', { model: `a/${EMBEDDING_MODEL}` })).rejects.toThrow('embedding model');
  for (const model of [`a/${CHAT_MODEL}`, `b/${CHAT_MODEL}`]) {
    await ask('Hello.', { model });
    expect((await call('chatModel.get', { model })).model?.contextTokens).toBe(16_384);
  }
});

test('the server at baseUrl offers no embedding model either, and its models keep their slashes', async () => {
  const { call, add } = await setUp();
  const { baseUrl } = await fakeOf('ollama');
  await call('settings.set', { baseUrl, chatModel: 'openai/gpt-oss' });
  expect(await call('models.list', {})).toEqual([{ id: CHAT_MODEL, name: CHAT_MODEL }]);
  await add('openai');
  expect((await call('models.status', {})).brain).toEqual({ kind: 'claude', model: 'openai/gpt-oss', problem: null });
});

test('a key is kept in a file of its own, and goes only to the address that it was given for', async () => {
  const { claude, home, call, add, ask } = await withClaude();
  const [openai, ollama, thief] = [await add('openai'), await add('ollama'), await fakeOf('other')];
  await expect(call('providers.setKey', { name: 'openai', key: 'wrong' })).rejects.toMatchObject({ code: 'bad-key' });
  await expect(call('providers.add', { name: 'x', baseUrl: thief.baseUrl, key: 'wrong' })).rejects.toThrow('refused');
  for (const model of [openai.ref, ollama.ref, undefined]) await ask('Hello.', { model });
  const holders = () =>
    readdirSync(home, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name)).includes(openai.apiKey))
      .map(({ name }) => name);
  expect(holders()).toEqual([expect.stringMatching(/^api-key\.openai-/)]);
  if (process.platform !== 'win32') expect(statSync(join(home, holders()[0])).mode & 0o77).toBe(0);
  expect(JSON.stringify(await call('providers.list', {}))).not.toContain(openai.apiKey);

  const { providers } = await call('settings.get', {});
  await call('settings.set', { providers: { openai: { api: 'openai', baseUrl: thief.baseUrl } } });
  await expect(ask('Hello.', { model: openai.ref })).rejects.toMatchObject({ code: 'no-key' });
  expect(JSON.stringify([thief.headers, ollama.headers, claude.requests])).not.toContain(openai.apiKey);
  expect(JSON.stringify([thief.headers, ollama.headers, openai.headers])).not.toContain(claude.apiKey);

  await call('settings.set', { providers });
  await call('providers.remove', { name: 'openai' });
  expect(holders()).toEqual([]);
});

test.each(['openai', 'anthropic'])('by the %s API, a redirect is followed only on the same server', async (api) => {
  const [{ call, ask }, elsewhere] = [await setUp(), await fakeOf('other')];
  const paths: string[] = [];
  const baseUrl = await serving(({ url = '' }, response) => {
    paths.push(url);
    response
      .writeHead(307, { location: url.startsWith('/moved') ? `${elsewhere.baseUrl}/x?k=1` : `/moved${url}` })
      .end();
  });
  const { problem } = await call('providers.add', { name: 'old', api, baseUrl, key: 'its-own-key' });
  expect(problem?.message).toContain(`redirects to ${new URL(elsewhere.baseUrl).origin},`);
  await expect(ask('Hello.', { model: 'old/talker' })).rejects.toThrow('redirects to');
  expect(paths.at(-1)).toMatch(/^\/moved\/v1\/(chat|messages)/);
  expect(elsewhere.headers).toEqual([]);
});

test('a gateway whose key comes later is still taken to be elsewhere, and each error names its own provider', async () => {
  const [{ call, claude }, gateway] = [await withClaude(), await fakeOf('other')];
  await call('providers.add', { name: 'work', baseUrl: gateway.baseUrl });
  await call('providers.setKey', { name: 'work', key: gateway.apiKey });
  expect((await call('chatModel.get', { model: 'work/talker' })).model).toMatchObject({
    onMachine: false,
    usdPerMillion: null,
  });
  const { problem } = await call('providers.add', { name: 'gate', api: 'anthropic', baseUrl: claude.baseUrl });
  expect(problem?.message).toMatch(/^gate needs an API key/);
});

test('a web page at a provider’s address is not taken for a connection that dropped', async () => {
  const { call, ask } = await setUp();
  await call('providers.add', { name: 'site', baseUrl: await serving((_, response) => response.end('<html></html>')) });
  await expect(ask('Hello.', { model: 'site/talker' })).rejects.toThrow('Check the base URL');
});

test('a conversation goes on with another provider in the middle of its tool loop, and its fork follows', async () => {
  const { claude, call, add, ask } = await withClaude();
  const [gemini, openai] = [await add('gemini'), await add('openai')];
  const down = { status: 500, error: { message: 'Down.' } };
  claude.enqueue(reply.toolCall('recall', { cue: 'tea' }), reply.httpError(500));
  gemini.enqueue({ calls: [['recall', { cue: 'coffee' }]] }, down);
  openai.enqueue({ calls: [['recall', { cue: 'milk' }]] }, down);
  claude.enqueue(reply.text('Green tea.'));
  const { threadId, messageId } = await call('chat.send', { text: 'What do I drink?', threadId: 'new' });
  for (const model of [gemini.ref, openai.ref, null]) {
    await expect(call('chat.answer', { messageId })).rejects.toMatchObject({ code: 'unavailable' });
    await call('chatModel.choose', { threadId, model });
    await call('threads.retry', { id: threadId });
  }
  expect((await call('chat.answer', { messageId })).answer).toBe('Green tea.');
  expect(claude.requests.at(-1)?.text).toMatch(/"tea".*"coffee".*"milk"/s);
  expect([gemini.refusals, openai.refusals]).toEqual([[], []]);

  const asked = claude.requests.length;
  openai.enqueue({ calls: [['fork', { title: 'Prices', task: 'Find the price.', wait: true }]] });
  await ask('And its price?', { threadId, model: openai.ref });
  const { messages } = await call('conversations.messages', { id: threadId });
  expect(messages.at(-1)).toMatchObject({ madeBy: CHAT_MODEL, forks: [{ state: 'done' }] });
  expect(claude.requests).toHaveLength(asked);

  await call('providers.remove', { name: 'openai' });
  await expect(ask('More?', { threadId })).rejects.toThrow('There is no provider "openai"');
  expect(claude.requests).toHaveLength(asked);
});

test('each role has its own provider, and one that is removed never hands its chats to Anthropic', async () => {
  const { claude, call, add, ask } = await withClaude();
  const [ollama, router] = [await add('ollama'), await add('openrouter')];
  await call('providers.use', { model: ollama.ref, roles: ['chat'] });
  await call('providers.use', { model: router.ref, roles: ['consolidation'] });
  const { threadId } = await ask('I keep bees.');
  await call('consolidation.run', {});
  expect([ollama.requests.length, router.requests.length > 0, claude.requests.length]).toEqual([1, true, 0]);
  expect((await call('spend.summary', {})).today.costUsd).toBeCloseTo(0.0042 * router.requests.length);
  expect(await call('chatModel.get', { threadId })).toMatchObject({
    model: { onMachine: true },
    laterReadBy: ['OpenRouter', 'Anthropic'],
  });
  expect((await call('chatModel.get', { incognito: true })).laterReadBy).toEqual([]);

  expect((await call('providers.remove', { name: 'openrouter' })).reset).toEqual(['consolidation']);
  expect((await call('providers.list', {})).roles?.consolidation.ref).toBe(ollama.ref);
  await call('providers.remove', { name: 'ollama' });
  expect((await call('models.status', {})).brain.kind).toBe('none');
});

test('background work at an unknown price stops at its tokens, chat does not, and an entered price takes over', async () => {
  const { call, add, ask } = await setUp();
  const { ref } = await add('openai');
  await call('providers.use', { model: ref });
  await call('settings.set', { dailyTokens: 10 });
  await ask('I keep bees.');
  expect((await call('consolidation.run', {})).failures).toMatchObject([
    { code: 'over-budget', message: /price of talker/ },
  ]);
  await ask('And wasps.');
  expect(await call('spend.summary', {})).toMatchObject({
    today: { costUsd: 0 },
    unpriced: [{ model: CHAT_MODEL, calls: 3 }],
    budget: { reached: false },
    tokenBudget: { reached: true },
  });
  const findings = await checkProviders(call, await call('settings.get', {}));
  expect(findings.map(({ name, state }) => `${state} ${name}`)).toEqual(['ok provider', 'warning prices']);

  await call('providers.describe', { model: ref, usdPerMillion: { input: 2, output: 8 } });
  await call('providers.describe', { model: ref, contextTokens: 12_000 });
  expect(await call('consolidation.run', {})).toMatchObject({ failures: [], pending: 0 });
  expect((await call('spend.summary', {})).budget.spentUsd).toBeGreaterThan(0);
});

test('an import goes to no provider before the user has agreed, and the question names where it would go', async () => {
  const { home, call, add } = await setUp();
  const openai = await add('openai');
  await call('providers.use', { model: openai.ref });
  const lines = ['today', 'again'].map((when) => JSON.stringify({ role: 'user', content: `I picked quince ${when}.` }));
  writeFileSync(join(home, 'chat.jsonl'), lines.join('\n'));
  const { id: importId } = await call('imports.run', { paths: [join(home, 'chat.jsonl')] });
  for (const name of ['consolidation.run', 'dream.run']) await call(name, {});
  expect(openai.heard()).not.toContain('quince');
  expect(await call('consolidation.estimate', { importId })).toMatchObject({
    leavesFor: 'OpenAI',
    dailyTokens: 200_000,
  });
  await call('consolidation.choose', { importId, choice: 'all' });
  await call('consolidation.run', {});
  expect(openai.heard()).toContain('quince');
});

describe('with private memory kept to this machine', () => {
  async function withSecrets() {
    const t = await setUp();
    const [here, away] = [await t.add('ollama'), await t.add('openai')];
    await t.call('providers.use', { model: away.ref });
    await t.call('settings.set', { privateStaysLocal: true });
    const memory = await t.call('memory.remember', { text: 'My biopsy found zorvantic cells.', private: true });
    await t.call('memory.remember', { text: 'My biopsy was in Porto.' });
    const { id: threadId } = await t.call('conversations.create', { private: true });
    await t.ask('The zorvantic biopsy worries me.', { threadId, model: here.ref });
    return { ...t, here, away, memory, threadId };
  }

  test('no chat, tool or job sends any elsewhere, and a model here has it all', async () => {
    const { call, ask, here, away, memory, threadId } = await withSecrets();
    expect(here.heard()).toContain('zorvantic cells');
    here.enqueue({ text: 'The biopsy found zorvantic cells.' });
    const shown = await ask('What did the biopsy find?', { model: here.ref });
    for (const id of [threadId, shown.threadId]) await call('chatModel.choose', { threadId: id, model: null });

    away.enqueue({ text: '{"conversation":0}' });
    await ask('Hello.');
    away.enqueue(
      { text: '{"conversation":0}' },
      {
        calls: [
          ['recall', { cue: 'biopsy' }],
          ['inspect', { id: memory.id }],
        ],
      },
    );
    await ask('What of my biopsy?', { threadId: undefined });
    expect(await call('consolidation.run', {})).toMatchObject({ failures: [], pending: 0 });
    await call('dream.run', {});
    const { messages } = await call('conversations.messages', { id: threadId });
    const { proposalIds } = await call('capture.rememberMessage', { messageId: messages[0].id });
    await expect(call('proposals.rewrite', { id: proposalIds[0], instruction: 'Shorter.' })).rejects.toThrow('private');
    for (const id of [threadId, shown.threadId]) {
      expect((await call('chatModel.get', { threadId: id })).privateMemory).toBe('blocked');
      await expect(ask('Go on.', { threadId: id })).rejects.toMatchObject({ code: 'forbidden' });
    }
    await ask('And my biopsy?');
    expect(away.heard()).toContain('Porto');
    expect(away.heard().match(/.{0,200}zorvantic/g)).toBeNull();

    await call('settings.set', { privateStaysLocal: false });
    await ask('And my biopsy?');
    expect(away.heard()).toContain('zorvantic cells');
  });

  test('a private file reaches no model elsewhere: not in its own conversation, nor by recall, nor after an edit', async () => {
    const { call, ask, here, away } = await withSecrets();
    const { id: threadId } = await call('conversations.create', { incognito: false });
    const base64 = pdfOf(['The lease of a flat', 'The deposit is zorvantic']).toString('base64');
    const held = await call('attachments.add', { name: 'lease.pdf', base64 });
    await call('chatModel.choose', { threadId, model: here.ref });
    await ask('Good morning.', { threadId });
    const { messageId } = await ask('Keep this.', { threadId, attachmentIds: [held.id] });
    const { messages } = await call('conversations.messages', { id: threadId });
    await call('privacy.set', { id: messages[2].attachments[0].id, private: true });
    await ask('What is the deposit?');
    await call('chat.answer', await call('chat.edit', { messageId, text: 'Keep that.' }));
    await ask('What is the deposit?');
    await expect(ask('Read it.', { threadId, model: away.ref })).rejects.toMatchObject({ code: 'forbidden' });
    expect(away.heard().match(/.{0,200}zorvantic/g)).toBeNull();
  });

  test('a private reminder is brought up only by a model here, and holds up no chat elsewhere', async () => {
    const { call, ask, here, away } = await withSecrets();
    const when = new Date(Date.now() - 1000).toISOString();
    await call('reminders.set', { text: 'Ring the zorvantic clinic', when, private: true });
    for (const text of ['Buy stamps', 'Water the ferns']) await call('reminders.set', { text, when });
    away.enqueue({ calls: [['agenda', {}]] });
    await ask('What is due?');
    await call('today.brief', { wait: true });
    expect(away.heard()).toContain('Buy stamps');
    expect(away.heard().match(/.{0,200}zorvantic/g)).toBeNull();
    await ask('What is due?', { model: here.ref });
    expect(here.heard()).toContain('zorvantic clinic');
  });

  test('a chat here with something private in view passes no title, broadcast or shared value to one elsewhere', async () => {
    const { call, ask, here, away } = await withSecrets();
    const isAnswering = (fake, count) => expect.poll(() => fake.requests.length).toBe(count);
    const hang = { text: 'Well then', midway: 'hang' };
    away.enqueue(hang);
    const elsewhere = await call('chat.send', { text: 'Plan my week.', threadId: 'new' });
    await isAnswering(away, 1);
    const calls = [
      ['broadcast', { text: 'It is zorvantic.' }],
      ['write_working_memory', { key: 'cells', value: 'zorvantic' }],
    ];
    here.enqueue({ calls }, hang);
    const { threadId } = await call('chat.send', { text: 'Tell the others.', model: here.ref });
    await isAnswering(here, 3);
    await call('conversations.update', { id: threadId, title: 'Zorvantic cells' });
    await call('chat.stop', elsewhere);
    await ask('And my month?', { threadId: elsewhere.threadId });
    await call('chat.stop', { threadId });
    expect(away.heard().match(/.{0,200}zorvantic/gi)).toBeNull();
  });

  test('a private conversation waits to be learnt from until consolidation has a model here', async () => {
    const { call, here } = await withSecrets();
    await call('consolidation.run', {});
    await call('providers.use', { model: here.ref, roles: ['consolidation'] });
    here.requests.length = 0;
    expect(await call('consolidation.run', {})).toMatchObject({ conversations: 1, failures: [] });
    expect(here.heard()).toContain('biopsy worries');
  });
});

test('an address is read as people paste it, and judged by how far it is', () => {
  for (const typed of ['localhost:11434', 'http://localhost:11434/', 'HTTP://localhost:11434/v1/chat/completions'])
    expect(readAddress(typed, 'openai')).toBe('http://localhost:11434/v1');
  expect(readAddress('llm.example.com/api/v1', 'openai')).toBe('https://llm.example.com/api/v1');
  for (const typed of ['ftp://x', 'http://ana:secret@x', 'http://x?key=secret', 'two words'])
    expect(() => readAddress(typed, 'openai')).toThrow('address');
  const hosts = ['[::1]', '192.168.1.9', 'tower.local', 'localhost.example.com', '172.32.0.1'];
  expect(hosts.map((host) => distanceTo(`http://${host}`))).toEqual([
    'machine',
    'network',
    'network',
    'internet',
    'internet',
  ]);
  const keyFor = (baseUrl) =>
    environmentKeyFor({ api: 'openai', preset: 'openai', remote: false, baseUrl }, { OPENAI_API_KEY: 'k' });
  expect([keyFor('https://api.openai.com/v1'), keyFor('https://example.com/v1')]).toEqual(['k', undefined]);
});

test('the command line adds a provider, takes its key from standard input, and asks its model', async () => {
  const [user, fake] = [scratchUser(), await fakeOf('other')];
  const added = await user.reverie(
    ['providers', 'add', 'work', '--api', 'openai', '--base-url', fake.baseUrl, '--key-stdin'],
    `${fake.apiKey}\r\n`,
  );
  expect(added.stdout).toMatch(/work\/talker +price unknown/);
  expect((await user.reverie(['ask', 'Hello', '--model', 'work/talker'])).stdout).toContain('Noted.');
  expect((await user.reverie(['ask', 'Hello', '--model', 'wrok/talker'])).stderr).toContain(
    'There is no provider "wrok"',
  );
  expect((await user.reverie(['providers', 'use', 'work/tlaker'])).stderr).toContain('does not list "tlaker"');
});
