import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { FORMAT_NAMES } from '#shared/api/imports.ts';
import { testEngine } from '../../../testing/engine.ts';
import { docxOf, folderOf, jsonLines, pdfOf } from '../../../testing/import-files.ts';

/** Makes the record at position `n`. */
type Maker = (n: number, text: string) => unknown;

interface Reader {
  /** Records that are imported, and records that are skipped. A file begins with the first of `kept`. */
  kept: Maker[];
  left: Maker[];
  /** Records that can turn earlier ones into skips. */
  undoing?: Maker[];
  files(records: never[]): Record<string, unknown>;
}

const at = (n: number) => new Date(1.7e12 + n * 1000).toISOString();
const linked = (n: number) => ({ id: `m${n}`, parent: n === 0 ? null : `m${n - 1}` });
const lines = (records: object[]) => ({ 'a.jsonl': jsonLines(...records) });
const list = (records: object[]) => ({ 'a.json': records });
const each = (name: (n: number) => string) => (records: unknown[]) =>
  Object.fromEntries(records.map((record, n) => [name(n), record]));
const junk = () => 7;

const gpt =
  (role: string, more: (text: string) => object = () => ({})): Maker =>
  (n, text) => ({
    ...linked(n),
    message: { author: { role }, create_time: at(n), content: { content_type: 'text', parts: [text] }, ...more(text) },
  });
const canvas = (tool: string, call: (text: string) => object) =>
  gpt('assistant', (text) => ({ recipient: `canmore.${tool}_textdoc`, content: { text: JSON.stringify(call(text)) } }));
const claude =
  (sender: string, fields: (text: string) => object = (text) => ({ text })): Maker =>
  (n, text) => ({ uuid: `m${n}`, sender, created_at: at(n), ...fields(text) });
const code =
  (type: string, content: (text: string) => unknown = (text) => text, more = {}): Maker =>
  (n, text) => ({
    type,
    uuid: `m${n}`,
    parentUuid: linked(n).parent,
    sessionId: 's',
    message: { content: content(text) },
    ...more,
  });
const event =
  (type: string): Maker =>
  (_n, message) => ({ type: 'event_msg', payload: { type, message } });
const webUi =
  (role: string, content?: string): Maker =>
  (n, text) => ({ id: `m${n}`, parentId: linked(n).parent, role, content: content ?? text });
const libre =
  (more: object): Maker =>
  (n, text) => ({ messageId: `m${n}`, parentMessageId: linked(n).parent, isCreatedByUser: true, text, ...more });
const grok =
  (more: object): Maker =>
  (n, message) => ({
    response: {
      _id: `m${n}`,
      parent_response_id: linked(n).parent,
      sender: 'human',
      message,
      create_time: at(n),
      ...more,
    },
  });
const slack =
  (more: object): Maker =>
  (n, text) => ({ type: 'message', user: 'U1', ts: `${1.7e9 + n}.000100`, text, ...more });
const chat =
  (words: (text: string) => string): Maker =>
  (_n, text) =>
    `13/05/2026, 09:00 - ${words(text)}`;

/** Where each record is a file, records cannot affect each other, and a few runs say as much as many. */
const FILE_FOR_EACH = /^(instructions|markdown|notion|text|pdf|docx)$/;

const READERS: Record<keyof typeof FORMAT_NAMES, Reader> = {
  chatgpt: {
    kept: [gpt('user'), gpt('assistant'), canvas('create', (content) => ({ content }))],
    left: [
      gpt('tool'),
      gpt('system'),
      gpt('critic'),
      gpt('assistant', () => ({ recipient: 'python' })),
      gpt('user', () => ({ content: null })),
      canvas('update', () => ({ updates: [{ pattern: 'absent', replacement: '' }] })),
      (n) => ({ ...linked(n), message: 7 }),
    ],
    undoing: [
      (n, text) => ({ ...(gpt('user')(n, text) as object), parent: 'm0' }),
      canvas('update', () => ({ updates: [{ pattern: '.*', replacement: 'New' }] })),
      gpt('assistant', () => ({ recipient: 'bio' })),
    ],
    files: (nodes) => list([{ id: 'c', mapping: each((n) => `m${n}`)(nodes) }]),
  },
  'claude-ai': {
    kept: [
      claude('human'),
      claude('assistant'),
      claude('human', (text) => ({ attachments: [{ extracted_content: text }] })),
    ],
    left: [
      claude('robot'),
      claude('assistant', () => ({ content: [{ type: 'thinking' }] })),
      claude('assistant', () => ({ content: [{ type: 'tool_use', name: 'artifacts', input: { old_str: 'a' } }] })),
      junk,
    ],
    undoing: [claude('human', (text) => ({ text, parent_message_uuid: 'm0' }))],
    files: (chat_messages) => list([{ uuid: 'c', chat_messages }]),
  },
  'claude-code': {
    kept: [code('user'), code('assistant')],
    left: [
      code('progress'),
      code('user', () => [{ type: 'tool_result', content: 'ok' }]),
      code('user', undefined, { isMeta: true }),
      code('user', undefined, { isSidechain: true, parentUuid: null }),
      code('user', (text) => `<teammate-message>${text}</teammate-message>`),
      code('user', undefined, { uuid: 'm0' }),
      junk,
    ],
    undoing: [
      code('user', undefined, { parentUuid: 'm0' }),
      code('assistant', undefined, { message: { id: 'one', content: 'Part' } }),
    ],
    files: lines,
  },
  codex: {
    kept: [event('user_message'), event('agent_message')],
    left: [
      event('token_count'),
      (_n, content) => ({ type: 'response_item', payload: { type: 'message', role: 'user', content } }),
      () => ({ type: 'response_item', payload: { type: 'novel' } }),
      junk,
    ],
    undoing: [event('thread_rolled_back')],
    files: lines,
  },
  'open-webui': {
    kept: [webUi('user'), webUi('assistant')],
    left: [webUi('system'), webUi('assistant', '<details type="reasoning">Hm</details>')],
    undoing: [junk, (n, content) => ({ id: `m${n}`, parentId: 'm0', role: 'user', content })],
    files: (messages) => list([{ id: 'c', chat: { history: { messages: each((n) => `m${n}`)(messages) } } }]),
  },
  'gemini-takeout': {
    kept: [
      (n, text) => ({ header: 'Gemini', title: `Prompted ${text}`, time: at(n * 1000) }),
      (_n, text) => ({ header: 'Gemini', title: `Said ${text}` }),
    ],
    left: [
      () => ({ header: 'Search', title: 'Prompted x' }),
      () => ({ header: 'Gemini', title: 'Used a feature' }),
      junk,
    ],
    files: list,
  },
  'gemini-cli': {
    kept: [
      (n, content) => ({ id: `m${n}`, type: 'user', content }),
      (n, text) => ({ id: `m${n}`, type: 'gemini', content: [{ text }] }),
    ],
    left: [
      (n) => ({ id: `m${n}`, type: 'info' }),
      (n) => ({ id: `m${n}`, type: 'user', content: '/help' }),
      () => ({ $set: {} }),
      junk,
    ],
    undoing: [(n) => ({ $rewindTo: `m${n - 2}` }), (_n, content) => ({ id: 'm0', type: 'user', content })],
    files: lines,
  },
  cursor: {
    kept: ['user', 'assistant'].map((role) => (_n, content) => ({ role, message: { content } })),
    left: [() => ({ role: 'assistant', message: { content: '[REDACTED]' } }), () => ({ type: 'turn_ended' }), junk],
    files: lines,
  },
  librechat: {
    kept: [libre({}), libre({ isCreatedByUser: false })],
    left: [libre({ error: true }), libre({ text: '' })],
    undoing: [libre({ parentMessageId: null }), libre({ messageId: 'm0' }), junk],
    files: (messages) => ({ 'a.json': { conversationId: 'c', messages } }),
  },
  'lm-studio': {
    kept: ['user', 'assistant'].map((role) => (_n, content) => ({ versions: [{ role, content }] })),
    left: [
      () => ({ versions: [] }),
      () => ({ versions: [{ role: 'tool' }] }),
      () => ({ versions: [{ role: 'user' }] }),
      junk,
    ],
    files: (messages) => ({ 'a.json': { messages } }),
  },
  grok: {
    kept: [grok({}), grok({ sender: 'ASSISTANT' })],
    left: [grok({ sender: 'robot' }), grok({ message: null })],
    undoing: [grok({ parent_response_id: 'm0' }), junk],
    files: (responses) => ({ 'a.json': { conversations: [{ conversation: { id: 'c' }, responses }] } }),
  },
  whatsapp: {
    kept: [chat((text) => `Ida: ${text}`), chat((text) => `Omar: ${text}\n\nand more`)],
    left: [chat(() => 'Ida left'), chat(() => 'Ida: <Media omitted>'), () => '31/02/2026, 09:00 - Ida: No such day'],
    files: (messages) => ({ '_chat.txt': messages.join('\n') }),
  },
  slack: {
    kept: [slack({}), slack({ ts: '1700000000.000100' })],
    left: [slack({ bot_id: 'B1' }), slack({ subtype: 'channel_join' }), slack({ text: '' }), junk],
    files: list,
  },
  'mcp-memory': {
    kept: [
      (_n, text) => ({ name: 'Ida', observations: [text] }),
      (_n, to) => ({ from: 'Ida', to, relationType: 'knows' }),
    ],
    left: [() => ({ from: 'Ida' }), junk],
    files: lines,
  },
  mem0: {
    kept: [(n, memory) => ({ id: n, memory })],
    left: [(id) => ({ id, memory: '' }), (id, memory) => ({ id, memory, expiration_date: '2001-01-01' }), junk],
    files: (results) => ({ 'a.json': { results } }),
  },
  messages: {
    kept: [
      (_n, content) => ({ role: 'user', content }),
      (n, value) => ({ role: 'ai', content: [{ text: { value } }], created_at: at(n) }),
    ],
    left: [
      (_n, content) => ({ role: 'tool', content }),
      (_n, content) => ({ role: 'user', content, timestamp: '01/02/2024' }),
      () => ({ messages: [] }),
      junk,
    ],
    files: lines,
  },
  instructions: {
    kept: [(_n, text) => `# Rule\n${text}`],
    left: [() => '# Only a heading', () => ''],
    files: each((n) => `p${n}/CLAUDE.md`),
  },
  markdown: {
    kept: [(_n, text) => text],
    left: [() => '---\ntitle: Empty\n---\n', () => ''],
    files: each((n) => `${n}/a.md`),
  },
  notion: {
    kept: [(_n, text) => `# Page\n\n${text}`],
    left: [() => '# Page'],
    files: each((n) => `Page ${String(n).padStart(32, 'a')}.md`),
  },
  text: { kept: [(_n, text) => text], left: [() => ' \n', () => Buffer.alloc(99)], files: each((n) => `${n}/a.txt`) },
  pdf: {
    kept: [(_n, text) => pdfOf([text])],
    left: [() => pdfOf(['']), () => '%PDF-cut'],
    files: each((n) => `${n}/a.pdf`),
  },
  docx: {
    kept: [(_n, text) => docxOf(text)],
    left: [() => docxOf(), () => 'No zip'],
    files: each((n) => `${n}/a.docx`),
  },
};

test.each(Object.entries(READERS))(
  '%s: every record is imported, a duplicate, or skipped with a reason',
  async (format, reader) => {
    const [t, root] = [testEngine(), folderOf({})];
    const { kept, left, undoing = [] } = reader;
    const records = fc.array(
      fc.tuple(fc.constantFrom(...kept, ...left, ...undoing), fc.constantFrom('Bees', 'Two hives', 'ok')),
      { maxLength: 8 },
    );
    let runs = 0;
    const property = fc.property(records, async (others) => {
      const chosen = [[kept[0], 'First'], [kept[0], 'Second'], ...others] as const;
      const made = await Promise.all(chosen.map(([make, text], n) => Promise.resolve(make(n, text))));
      const folder = join(root, String(runs++));
      for (const [name, content] of Object.entries(reader.files(made as never[]))) {
        mkdirSync(dirname(join(folder, name)), { recursive: true });
        writeFileSync(
          join(folder, name),
          Buffer.isBuffer(content) || typeof content === 'string' ? content : JSON.stringify(content),
        );
      }
      const { messages, memories, duplicates, skipped, formats } = await t.call('imports.preview', { paths: [folder] });
      const taken = messages + memories + duplicates;
      expect(formats).toEqual([format]);
      expect(skipped.reduce((sum, { count }) => sum + count, taken)).toBe(chosen.length);
      if (chosen.every(([make]) => !undoing.includes(make)))
        expect(taken).toBe(chosen.filter(([make]) => kept.includes(make)).length);
    });
    await fc.assert(property, { seed: 22, numRuns: FILE_FOR_EACH.test(format) ? 4 : 20 });
  },
);
