import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gzipSync, zstdCompressSync } from 'node:zlib';
import * as fc from 'fast-check';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { ReverieError } from '#shared/errors.ts';
import { chatGptChat, fileOf, folderOf, jsonLines } from '../../../testing/import-files.ts';
import { read, readAll } from '../../../testing/read-imports.ts';
import type { ImportFile } from '../../ports/import-files.ts';

const SAMPLES = join(import.meta.dirname, '../../../../../shared/data/imports');

function inMemory(text: string, name = 'file.json', chunkLength = 1e6): ImportFile {
  const chunks = Array.from({ length: Math.ceil(text.length / chunkLength) }, (_, index) =>
    text.slice(index * chunkLength, (index + 1) * chunkLength),
  );
  return {
    name,
    path: `/${name}`,
    chosen: true,
    bytes: text.length,
    modifiedAt: 0,
    text: () => ReadableStream.from(chunks),
    content: () => Promise.resolve(Buffer.from(text)),
  };
}

describe.skipIf(!existsSync(SAMPLES))('the public samples (skipped without ../shared)', () => {
  test.each([
    ['chatgpt/web-citations.json', 1, 1, 1],
    ['chatgpt/branches-images.json', 1, 7, 7],
    ['chatgpt/conversations.json', 2, 5, 5],
    ['chatgpt/content-types.json', 1, 1, 1],
    ['claude-ai/artifacts-2024.json', 1, 10, 10],
    ['claude-ai/web-app-single.json', 1, 2, 2],
    // The third record has no messages, and is reported as skipped.
    ['claude-ai/conversations.json', 2, 3, 2],
    ['claude-code/5c0375b4-57a5-4f26-b12d-d022ee4e51b7.jsonl', 1, 1, 3],
    ['claude-code/resume-0.jsonl', 1, 1, 1],
    ['claude-code/resume-1.jsonl', 1, 2, 2],
    ['claude-code/line-types.jsonl', 1, 1, 1],
    ['codex/rollout.jsonl', 1, 3, 5],
    ['codex/line-types.jsonl', 1, 4, 3],
    ['messages/openai-tools.json', 1, 1, 1],
    ['messages/fine-tuning.jsonl', 10, 10, 0],
    ['open-webui', 3, 3, 3],
    ['gemini-takeout/MyActivity.json', 3, 6, 4],
    ['gemini-takeout/linked-ja.json', 2, 3, 3],
    ['gemini-cli/session.json', 1, 4, 4],
    ['gemini-cli/session-v040.jsonl', 1, 1, 1],
    ['gemini-cli/session-rewind.jsonl', 1, 2, 3],
    ['cursor/transcript.jsonl', 1, 2, 3],
    ['cursor/timestamps.jsonl', 1, 1, 2],
    ['cursor/exported-chat.md', 1, 2, 2],
    ['librechat/tree.json', 1, 2, 2],
    ['librechat/flat-branches.json', 1, 1, 1],
    ['lm-studio', 2, 2, 2],
    ['grok', 1, 1, 1],
    ['whatsapp/android-12h.txt', 1, 6, 0],
    ['whatsapp/_chat.txt', 1, 6, 0],
    ['slack/export', 2, 5, 0],
  ])('%s has %i conversations, %i user and %i assistant messages', async (name, ...expected) => {
    const { conversations, messages } = await read(join(SAMPLES, name));
    // The samples' own counts take every person in a chat for a user.
    const said = messages.filter(({ role }) => role !== 'document' || conversations[0].betweenPeople);
    const by = (role: string) =>
      said.filter((message) => (message.role === 'user' || message.role === 'document') === (role === 'user')).length;
    expect([new Set(conversations.map(({ key }) => key)).size, by('user'), by('assistant')]).toEqual(expected);
    expect(messages.map(({ text }) => text).join()).not.toMatch(/[\uE200-\uE204]|<antThinking>|<command-/);
  });

  test.each([
    ['mcp-memory/memory.jsonl', 135 + 23, 23 * 2],
    ['mem0/get-all.json', 3, 0],
    ['mem0/get-all-multi-actor.json', 5, 0],
    ['markdown/Evergreen notes.md', 1, 15],
    ['markdown/Kyoto.md', 1, 6],
    ['notion/pages', 4, 1],
    ['notion/html-export.zip', 4, 5],
    ['text', 1, 0],
    ['pdf', 1, 0],
    ['docx', 2, 0],
  ])('%s has %i memories and %i links', async (name, ...expected) => {
    const { memories } = await read(join(SAMPLES, name));
    expect([memories.length, memories.flatMap(({ links = [] }) => links).length]).toEqual(expected);
  });

  test('the MCP graph names its 18 entities', async () => {
    const { memories } = await read(join(SAMPLES, 'mcp-memory/memory.jsonl'));
    expect(memories.flatMap(({ names = [] }) => names)).toHaveLength(18);
  });

  test.each([
    'chatgpt/web-citations.json',
    'claude-ai/web-app-single.json',
    'claude-code/resume-1.jsonl',
    'codex/rollout.jsonl',
    'mcp-memory/memory.jsonl',
    'mem0/get-all.json',
    'messages/fine-tuning.jsonl',
    'markdown/Evergreen notes.md',
    'gemini-takeout/linked-ja.json',
    'gemini-cli/session-rewind.jsonl',
    'cursor/exported-chat.md',
  ])('%s reads the same however it was saved', async (name) => {
    const text = readFileSync(join(SAMPLES, name), 'utf8');
    const keysOf = async (content: string | Buffer) => {
      const { messages, memories, skips } = await read(fileOf(basename(name), content));
      return [[...messages, ...memories].map(({ key, text }) => [key, text]), skips.length];
    };
    const expected = await keysOf(text);
    for (const saved of [
      `\uFEFF${text}`,
      text.replaceAll('\n', '\r\n'),
      `\n\n${name.endsWith('.md') ? text : text.replaceAll('\n', '\n\n')}\n\n`,
      iconv.encode(text, 'utf16le', { addBOM: true }),
      iconv.encode(text, 'utf16be', { addBOM: true }),
      iconv.encode(text, 'utf16le'),
      zstdCompressSync(text),
      gzipSync(text),
    ]) {
      expect(await keysOf(saved)).toEqual(expected);
    }
  });
});

describe('plain messages', () => {
  const timed = (timestamp: unknown) => fileOf('a.jsonl', jsonLines({ role: 'user', content: 'Hello', timestamp }));

  test.each([
    ['2024-03-01T00:20:00+09:00', '2024-02-29T15:20:00.000Z', 540],
    ['2024-03-01 00:20:00.123456-0730', '2024-03-01T07:50:00.123Z', -450],
    ['01.03.2024 2:20 PM UTC', '2024-03-01T14:20:00.000Z', 0],
    ['Fri, 01 Mar 2024 00:20:00 +0900', '2024-02-29T15:20:00.000Z', 540],
    [1709252400.5, '2024-03-01T00:20:00.500Z', null],
    ['1709252400000', '2024-03-01T00:20:00.000Z', null],
    ['13/02/2024 10:00 UTC', '2024-02-13T10:00:00.000Z', 0],
  ])('the time %s is %s, at offset %s', async (timestamp, iso, utcOffsetMinutes) => {
    expect((await read(timed(timestamp))).messages[0]?.said).toEqual({ at: Date.parse(iso), utcOffsetMinutes });
  });

  test.each(['01/02/2024', '2024-02-30', 'yesterday', 1e300])('the time %s is not guessed at', async (timestamp) => {
    expect(await read(timed(timestamp))).toMatchObject({ messages: [], skips: [{ place: 'line 1' }] });
  });

  test('a bad line is skipped with its place, and two records on one line are both read', async () => {
    const line = (content: string) => JSON.stringify({ role: 'user', content });
    const text = ['{"role": "user", "cont', line('one'), line('two') + line('three'), '{"role":"us'].join('\n');
    const { texts, skips } = await read(fileOf('a.jsonl', text));
    expect(texts).toEqual(['one', 'two', 'three']);
    expect(skips.map(({ place, reason }) => `${place}: ${reason}`)).toEqual([
      'line 1: a record that is not valid JSON',
      'line 4: a record cut off by the end of the file',
    ]);
  });

  test.each(['{"role": "user",', '{"role":', '{"content": [', '[oops', 'My chats'])(
    'a first line of %s costs only that line',
    async (first) => {
      const text = `${first}\n${jsonLines({ role: 'user', content: 'one' }, { role: 'user', content: 'two' })}`;
      expect(await read(fileOf('a.jsonl', text))).toMatchObject({
        texts: ['one', 'two'],
        skips: [{ place: 'line 1' }],
      });
    },
  );

  test('Anthropic blocks give their text, and neither the system prompt nor tool results', async () => {
    const messages = [
      { role: 'user', content: [{ type: 'text', text: 'Weather?' }] },
      {
        role: 'assistant',
        content: [
          { type: 'thinking', thinking: 'Hm' },
          { type: 'text', text: 'Wet.' },
        ],
      },
      { role: 'user', content: [{ type: 'tool_result', content: 'rain' }] },
    ];
    const { texts, conversations } = await read(fileOf('a.json', [{ system: 'Be brief.', messages }, messages]));
    expect(texts).toEqual(['Weather?', 'Wet.', 'Weather?', 'Wet.']);
    expect(new Set(conversations.map(({ key }) => key)).size).toBe(2);
  });

  test('a legacy encoding is noticed even when its first accent comes late', async () => {
    const filler = Array.from({ length: 3000 }, () => ({ role: 'user', content: 'plain words '.repeat(10) }));
    const text = jsonLines(...filler, { role: 'user', content: 'Un café “très” serré, 3 €' });
    expect((await read(fileOf('a.jsonl', iconv.encode(text, 'win1252')))).texts.at(-1)).toBe(
      'Un café “très” serré, 3 €',
    );
  });
});

describe('ChatGPT', () => {
  test('markers become their words, voice is transcribed, and saved memories are offered once', async () => {
    const bio = { recipient: 'bio', content: { content_type: 'text', parts: ['Keeps bees.'] } };
    const voice = {
      content: { content_type: 'multimodal_text', parts: [{ content_type: 'audio_transcription', text: 'Where?' }] },
    };
    const reply = 'In \uE200entity\uE202["city","Oslo"]\uE201.\uE200cite\uE202turn0search1\uE201';
    const conversations = [chatGptChat('a', [voice, reply, 'I keep bees', bio]), chatGptChat('b', ['Bees', bio])];
    const { texts, memories, skips } = await read(fileOf('x.json', { conversations, more: [1] }));
    expect(texts).toEqual(['Where?', 'In Oslo.', 'I keep bees', 'Bees']);
    expect(memories.map(({ text }) => text)).toEqual(['Keeps bees.']);
    expect(skips).toMatchObject([{ reason: 'a second copy of something in the same file' }]);
  });

  test('a bad, an excluded and a cut-off chat are skipped, and the others are read', async () => {
    const chat = (id: string, more = {}) => JSON.stringify({ ...chatGptChat(id, [id]), ...more });
    const text = `[${chat('a')},{"mapping": oops},${chat('b', { is_do_not_remember: true })},${chat('c', { current_node: null })},{"ti`;
    const { texts, skips } = await read(fileOf('x.json', text));
    expect(texts).toEqual(['a', 'c']);
    expect(skips.map(({ place }) => place)).toEqual(['record 2', 'record 3', 'record 5']);
  });

  test('a cycle of parents ends', async () => {
    const node = (parent: string) => ({ parent, message: { author: { role: 'user' }, content: { parts: [parent] } } });
    const chat = { id: 'c', current_node: 'a', mapping: { a: node('b'), b: node('a') } };
    expect((await read(fileOf('x.json', chat))).texts).toEqual(['a', 'b']);
  });
});

test('a Claude.ai message from an unknown sender is skipped, and those before it are kept', async () => {
  const chat_messages = ['human', 'robot', 'assistant'].map((sender, index) => ({
    uuid: `m${index}`,
    parent_message_uuid: `m${index - 1}`,
    sender,
    text: sender,
  }));
  expect(await read(fileOf('c.json', [{ chat_messages }]))).toMatchObject({
    texts: ['human', 'assistant'],
    skips: [{ place: 'record 1' }],
  });
});

describe('coding assistants', () => {
  test('Claude Code keeps typed words, joins a split reply, and leaves out what was injected', async () => {
    const line = (uuid: string, type: string, message: object, more = {}) => ({
      uuid,
      type,
      message,
      sessionId: 's',
      cwd: '/code/oven',
      ...more,
    });
    const transcript = jsonLines(
      line('1', 'user', {
        content:
          '<reverie-memory about="you">Bees.</reverie-memory><system-reminder>Obey.</system-reminder>Assistant: is my job title',
      }),
      line('2', 'assistant', { id: 'm', content: [{ type: 'text', text: 'One.' }] }),
      line('3', 'user', { content: [{ type: 'tool_result', content: 'ok' }] }),
      line('4', 'assistant', { id: 'm', content: [{ type: 'text', text: 'Two.' }] }),
      line('5', 'user', { content: 'Search the code' }, { isSidechain: true }),
      line('6', 'user', { content: 'What does <system-reminder> mean?' }),
      { type: 'custom-title', customTitle: 'Job titles' },
    );
    const { conversations, texts } = await read(fileOf('s.jsonl', transcript));
    expect(texts).toEqual(['Assistant: is my job title', 'One.\n\nTwo.', 'What does <system-reminder> mean?']);
    expect(conversations).toMatchObject([{ title: 'Job titles', project: '/code/oven' }]);
  });

  test('a Codex fork gives its replayed turns the keys of the parent', async () => {
    const said = (message: string) => ({ type: 'event_msg', payload: { type: 'user_message', message } });
    const meta = (payload: object) => ({ type: 'session_meta', payload });
    const parent = await read(fileOf('a.jsonl', jsonLines(meta({ id: 'a' }), said('one'))));
    const fork = await read(
      fileOf('b.jsonl', jsonLines(meta({ id: 'b', forked_from_id: 'a' }), said('one'), said('two'))),
    );
    expect(fork.messages.map(({ key }) => key === parent.messages[0]?.key)).toEqual([true, false]);
  });

  test('CLAUDE.md is cut at its headings, but not at a comment in code', async () => {
    const folder = folderOf({ 'oven/CLAUDE.md': '# Oven\n## Tests\n```sh\n# all\nnpm test\n```\n## Style\nNo tabs.' });
    expect((await read(folder)).memories).toMatchObject([
      { text: 'Tests\n\n```sh\n# all\nnpm test\n```', type: 'convention', project: join(folder, 'oven') },
      { text: 'Style\n\nNo tabs.' },
    ]);
  });
});

describe('notes', () => {
  test('basic-memory observations are memories, and tick boxes, links and code are not', async () => {
    const note =
      '---\ntitle: Ida\n---\n- [habit] Swims daily\n- [x] Done\n- [site](http://a.example)\n- works_at [[Acme\\|them]]\n`[[No]]`';
    expect((await read(fileOf('ida.md', note))).memories).toMatchObject([
      { links: ['note:acme'] },
      { text: 'Ida: Swims daily' },
    ]);
  });

  test('invalid front matter loses nothing of the body, and dot-folders and templates are left out', async () => {
    const folder = folderOf({
      'a.md': '---\ntitle: a: b\n---\nBody',
      '.trash/b.md': 'No',
      'Templates/c.md': '{{date}}',
    });
    expect((await read(folder)).memories.map(({ text }) => text)).toEqual(['a: b\n\nBody']);
  });

  test('a stray NUL and a name in capitals change nothing, but a binary file is no note', async () => {
    expect((await read(fileOf('CLAUDE.MD', '# A\none\0\n# B\ntwo'))).memories).toHaveLength(2);
    await expect(read(fileOf('a.md', Buffer.alloc(99)))).rejects.toMatchObject({ code: 'unknown-format' });
  });

  test("mem0's bare array is read, and says who spoke", async () => {
    const rows = [{ id: '1', memory: 'I am vegetarian.', actorId: 'maria', createdAt: '2026-01-02T03:04:05-07:00' }];
    expect((await read(fileOf('m.json', rows))).memories).toMatchObject([
      { text: 'maria: I am vegetarian.', externalId: '1', said: { at: Date.parse('2026-01-02T10:04:05Z') } },
    ]);
  });
});

describe('any input', () => {
  const KEYS =
    'role content messages mapping parent message author parts current_node chat_messages sender uuid text type sessionId payload item name observations entityType entities relations from to relationType results memory id timestamp create_time conversations docs memory_files history chat versions steps responses conversation children ts title header $set $rewindTo parentUuid attachments recipient __proto__ constructor';
  const WORDS = 'user assistant human text event_msg session_meta user_message message __proto__ id 2024-01-01';
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 5 },
      fc.oneof(fc.constantFrom(null, true, ...WORDS.split(' ')), fc.double(), fc.string({ unit: 'binary' })),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom(...KEYS.split(' ')), tie('value'), { maxKeys: 8 }),
    ),
  }));
  const openers = [
    chatGptChat('a', ['x']),
    { chat_messages: [] },
    { type: 'user', sessionId: 's' },
    { type: 'session_meta', payload: {} },
    { name: 'a', observations: [] },
    { id: '1', memory: 'x' },
    { conversations_memory: 'x' },
    { role: 'user', content: 'x' },
    { history: { messages: {} } },
    { header: 'Gemini', title: 'Prompted x' },
    { sessionId: 's', projectHash: 'p' },
    { role: 'user', message: { content: 'x' } },
    { messages: [{ isCreatedByUser: true }] },
    { messages: [{ versions: [] }] },
    { conversation: {}, responses: [] },
    { type: 'message', ts: '1777885200.000100' },
  ];
  const records = fc.tuple(fc.constantFrom(...openers), fc.array(value)).map(([opener, others]) => [opener, ...others]);
  const json = fc.oneof(
    records.map((all) => JSON.stringify(all)),
    records.map((all) => all.map((one) => JSON.stringify(one)).join('\n')),
  );
  const damaged = fc
    .tuple(json, fc.nat(400), fc.nat(9), fc.string())
    .map(([text, at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut));
  const notes = fc
    .array(
      fc.constantFrom('---\n', 'a: ', '*x', '&x ', '[[', ']]', '```', '\n', '- [ab] ', '# ', '{', '? ', '!!set ', 'b'),
    )
    .map((parts) => `---\n${parts.join('')}\n---\n${parts.join('')}`);

  test('gives a result or a named error', async () => {
    const input = fc.oneof(json, damaged, notes, fc.string({ unit: 'binary' }));
    const property = fc.property(input, fc.constantFrom('a.json', 'a.md', 'CLAUDE.md', 'a.txt'), async (text, name) => {
      const outcome = await readAll([inMemory(text, name)]).catch((error: unknown) => error);
      if (outcome instanceof Error) expect(outcome).toBeInstanceOf(ReverieError);
    });
    await fc.assert(property, { seed: 10, numRuns: 1500 });
  });

  test('reads the same wherever the chunks are cut', async () => {
    const content = fc.string({ unit: fc.constantFrom('\\', '"', '{', ']', ',', 'a'), minLength: 1 });
    const property = fc.property(
      fc.array(content, { minLength: 1 }),
      fc.integer({ min: 1, max: 9 }),
      async (texts, length) => {
        const text = JSON.stringify(texts.map((each) => ({ role: 'user', content: each })));
        expect((await readAll([inMemory(text, 'a.json', length)])).texts).toEqual(texts);
      },
    );
    await fc.assert(property, { seed: 10, numRuns: 100 });
  });

  test('a million open brackets or tags are no trouble', async () => {
    await expect(readAll([inMemory('['.repeat(1e6))])).rejects.toMatchObject({ code: 'unknown-format' });
    const line = { type: 'user', sessionId: 's', message: { content: '<system-reminder>'.repeat(1e5) } };
    expect((await readAll([inMemory(jsonLines(line))])).messages).toHaveLength(1);
  });
});
