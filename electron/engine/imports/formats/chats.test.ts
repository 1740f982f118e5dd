import { describe, expect, test } from 'vitest';
import { isoDay } from '#shared/time.ts';
import { testEngine } from '../../../testing/engine.ts';
import { fileOf, folderOf, jsonLines, zipOf } from '../../../testing/import-files.ts';
import { read, timesOf } from '../../../testing/read-imports.ts';
import { previewImport } from '../preview.ts';
import type { FoundMessage } from '../reading/found.ts';

const clockOf = ({ said }: FoundMessage) =>
  new Date((said?.at ?? 0) + (said?.utcOffsetMinutes ?? 0) * 60_000).toISOString().slice(0, 16);

describe('plain messages', () => {
  test('a message with no time, or a zero, takes that of the one before or of its conversation', async () => {
    const messages = [
      {},
      { meta: { sentAt: 1741597260000 } },
      { created_at: 0 },
      { timestamp: '0001-01-01T00:00:00Z' },
      { timestamp: 0, createdAt: 1741770000 },
    ];
    const env = { initial: { trees: [{ uri: 'file:///code/my%20lantern' }] } };
    const found = await read(
      fileOf('a.json', {
        created: 1741597200000,
        env,
        messages: messages.map((more) => ({
          role: 'user',
          content: [{ type: 'text', text: { value: 'Hi' } }],
          ...more,
        })),
      }),
    );
    expect(timesOf(found.messages)).toEqual([
      '2025-03-10T09:00',
      ...Array(3).fill('2025-03-10T09:01'),
      '2025-03-12T09:00',
    ]);
    expect(found.conversations).toMatchObject([{ project: '/code/my lantern' }]);
  });

  test('labels that differ only in spaces or in how accents are composed are one conversation', async () => {
    const labels = ['Crème brûlée', 'Crème brûlée'.normalize('NFD'), ' Crème\u00A0brûlée '];
    const file = fileOf(
      'a.jsonl',
      jsonLines(...labels.map((conversation) => ({ conversation, role: 'user', content: 'Burnt' }))),
    );
    expect(await testEngine().call('imports.run', { paths: [file] })).toMatchObject({ conversations: 1, messages: 3 });
  });

  test('an ambiguous time is read once its order is given', async () => {
    const file = fileOf('a.jsonl', jsonLines({ role: 'user', content: 'Hi', timestamp: '01/02/2024 10:00 UTC' }));
    expect(timesOf((await read(file, { dateOrder: 'dmy' })).messages)).toEqual(['2024-02-01T10:00']);
  });
});

describe('assistants', () => {
  test('Open WebUI gives the branch on show, without reasoning', async () => {
    const reply = (content: string) => ({ parentId: 'a', role: 'assistant', content });
    const messages = {
      a: { role: 'user', content: 'Hi' },
      b: reply('<details type="reasoning">Hm</details><details>Kept</details>'),
      c: reply('Other'),
    };
    expect(await read(fileOf('a.json', { id: '', history: { currentId: 'b', messages } }))).toMatchObject({
      turns: ['user: Hi', 'assistant: <details>Kept</details>'],
      takenBack: [expect.any(String)],
    });
  });

  test('LibreChat gives the last child, nested or not, and the text parts', async () => {
    const children = [
      { messageId: 'b', text: 'Old' },
      {
        messageId: 'c',
        text: 'Flat',
        content: [
          { type: 'think', think: 'Hm' },
          { type: 'text', text: { value: 'New' } },
        ],
      },
    ];
    expect(
      (
        await read(
          fileOf('a.json', { messagesTree: [{ messageId: 'a', isCreatedByUser: true, text: 'Hi', children }] }),
        )
      ).turns,
    ).toEqual(['user: Hi', 'assistant: New']);
  });

  test('Grok’s earlier shape is put in order, without citations', async () => {
    const responses = [
      {
        response_id: 'b',
        sender: 'ASSISTANT',
        create_time: '2025-06-01T10:01:00Z',
        message: '<xaiArtifact id="1">Oslo</xaiArtifact><grok:render type="x">3</grok:render>',
      },
      { response_id: 'a', sender: 'human', create_time: { $date: '2025-06-01T10:00:00Z' }, message: 'Where?' },
    ].map((response) => ({ response }));
    expect(
      (await read(fileOf('a.json', { conversations: [{ conversation: { conversation_id: 'c' }, responses }] }))).turns,
    ).toEqual(['user: Where?', 'assistant: Oslo']);
  });

  test('another version in LM Studio takes back the first, and leaves the later turns their keys', async () => {
    const chat = (currentlySelected: number) =>
      read(
        fileOf('a.json', {
          createdAt: 1.7e12,
          messages: [
            {
              currentlySelected,
              versions: ['One', '<think>Hm</think>Two'].map((content) => ({ role: 'assistant', content })),
            },
            { versions: [{ role: 'user', content: 'Thanks' }] },
          ],
        }),
      );
    const [before, after] = [await chat(0), await chat(1)];
    expect(after.texts).toEqual(['Two', 'Thanks']);
    expect([...after.takenBack, after.messages[1].key]).toEqual(before.messages.map(({ key }) => key));
  });

  test('Gemini CLI obeys a rewind but not a compression, and knows its folder', async () => {
    const said = (id: string) => ({
      id,
      type: 'user',
      content: [{ text: id }, { text: '\n--- Content from referenced files ---\nNot typed' }],
    });
    const log = jsonLines(
      { sessionId: 's', projectHash: 'h' },
      said('a'),
      said('b'),
      { $rewindTo: 'b' },
      { $set: { messages: [said('b'), said('/etc/hosts')] } },
      said('/help'),
    );
    expect(await read(folderOf({ 'chats/s.jsonl': log, '.project_root': '/code/hives\n' }))).toMatchObject({
      texts: ['a', '/etc/hosts'],
      conversations: [{ project: '/code/hives' }],
    });
  });

  test('a later Takeout carries on the same sitting, and one in HTML says what to choose instead', async () => {
    const t = testEngine();
    const asked = (minute: number) => ({
      header: 'Gemini Apps',
      title: ` Prompted\u00A0${minute}`,
      time: 1.7e9 + minute * 60,
      safeHtmlItem: [{ html: '<p>Yes</p>' }],
    });
    await t.call('imports.run', { paths: [fileOf('a.json', [asked(20), asked(0)])] });
    expect(await t.call('imports.run', { paths: [fileOf('a.json', [asked(90), asked(40), asked(20)])] })).toMatchObject(
      { conversations: 1, messages: 4, duplicates: 2 },
    );
    const zip = fileOf('t.zip', await zipOf({ 'Takeout/My Activity/Gemini Apps/MyActivity.html': '<html>' }));
    await expect(t.call('imports.run', { paths: [zip] })).rejects.toThrow('JSON as its format');
  });

  test('Cursor’s text transcript and its exported chat are conversations, and its subagents are not', async () => {
    const found = await read(
      folderOf({
        'code-hives/agent-transcripts/a.txt':
          'user:\n<user_query>\nFix it\n</user_query>\n\nassistant:\n[Thinking] Hm\n[Tool call] Read\n  path: a\n\nFixed.',
        'code-hives/agent-transcripts/a/subagents/b.jsonl': jsonLines({ role: 'user', message: { content: 'Search' } }),
        'export.md':
          '#\u00A0Names\n_Exported on 10/24/2025 at 4:55:35 PM PDT from Cursor (1.7)_\n\n---\n\n**User**\n\nWhich?\n\n**Cursor**\n\n---\n\n**Cursor**\n\nHive.',
      }),
    );
    expect(found.turns).toEqual([
      'user: Fix it',
      'assistant: Fixed.',
      'user: Which?\n\n**Cursor**',
      'assistant: Hive.',
    ]);
    expect(found.conversations).toMatchObject([{ projectId: '-code-hives' }, { title: 'Names' }]);
    expect(timesOf(found.messages).at(-1)).toBe('2025-10-24T23:55');
  });
});

describe('chats between people', () => {
  const chat = (...lines: string[]) => fileOf('WhatsApp Chat with Omar.txt', lines.join('\r\n'));

  test.each([
    '13/5/26, 7:02\u202FPM - ',
    '5/13/2026, 07:02 p. m. - ',
    '\u200E[13.05.26, 19:02:00] ',
    '[2026/5/13 下午7:02:00] ',
    '2026. 5. 13. 오후 7:02 - ',
    '13-05-2026 19.02 - ',
    '13.5.2026 klo 19.02 - ',
    '١٣\u200F/٥\u200F/٢٠٢٦، ٧:٠٢ م - ',
  ])('the WhatsApp header %j is read', async (header) => {
    const { messages } = await read(chat(`${header}Ida: Time: now`, 'More'));
    expect([messages.map(clockOf), messages]).toMatchObject([
      ['2026-05-13T19:02'],
      [{ speaker: 'Ida', text: 'Time: now\nMore' }],
    ]);
  });

  test.each([
    ['Ida changed the subject from "a" to "Plan: b"', []],
    ['Ida: <Medien ausgeschlossen>', []],
    ['Ida: \u200EIda added Omar', []],
    ['Ida: plan.pdf • 2 pages \u200E<attached: 01-plan.pdf>', []],
    ['Ida: IMG-1.jpg (file attached)\nThe queen', ['The queen']],
    ['Ida:\u00A0Pasted', ['Pasted']],
    ['Ida: \u200EGood morning', ['Good morning']],
    ['Ida: I added sugar <3', ['I added sugar <3']],
    ['Ida: Fine <This message was edited>', ['Fine']],
  ])('of %j, %j was said', async (rest, texts) => {
    expect((await read(chat(`13/05/2026, 09:00 - ${rest}`))).texts).toEqual(texts);
  });

  test('a chat under a title is still a chat, and a diary with a time in it is still a note', async () => {
    const said = (name: string) => `13/05/2026, 09:00 - ${name}: Hi`;
    const folder = folderOf({
      'a.txt': `Bee club\n${said('Ida')}\n${said('Omar')}`,
      'b.txt': `Diary\n${said('Weather')}`,
    });
    expect(await read(folder)).toMatchObject({ texts: ['Hi', 'Hi'], memories: [{}] });
  });

  test('the order of dates is taken from the file where it can be, and else is asked', async () => {
    const dated = (...dates: string[]) => chat(...dates.map((date) => `${date}, 09:00 - Ida: Hi`));
    const days = async (...args: Parameters<typeof read>) =>
      (await read(...args)).messages.map(({ said }) => isoDay(said?.at ?? 0, said?.utcOffsetMinutes));
    expect(await days(dated('1/2/26', '1/13/26'), { dateOrder: 'dmy' })).toEqual(['2026-01-02', '2026-01-13']);
    expect(await days(dated('9/2/26', '1/3/26'))).toEqual(['2026-02-09', '2026-03-01']);
    const open = dated('1/2/26', '3/2/26');
    expect(await testEngine().call('imports.preview', { paths: [open] })).toMatchObject({
      messages: 0,
      skipped: [{ count: 2 }],
      questions: [{ option: 'dateOrder', example: '1/2/26' }],
    });
    expect(await days(open, { dateOrder: 'mdy' })).toEqual(['2026-01-02', '2026-03-02']);
  });

  test('nobody is the user until the user says who, and a name that is nobody’s is asked again', async () => {
    const t = testEngine();
    const file = chat(
      ...['Omar: I am allergic', '~\u202FIda: I keep bees', 'Omar: Oh'].map((rest) => `13/05/2026, 09:00 - ${rest}`),
    );
    const asked = async (me?: string[]) =>
      (await previewImport(t.ctx, { paths: [file], me }, new AbortController().signal)).questions;
    const question = {
      option: 'me',
      speakers: [
        { name: 'Omar', messages: 2 },
        { name: 'Ida', messages: 1 },
      ],
    };
    expect([await asked(), await asked(['Ada']), await asked(['ida']), await asked([])]).toEqual([
      [question],
      [question],
      [],
      [],
    ]);
    expect((await read(file, { me: ['ida'] })).messages.map(({ role }) => role)).toEqual([
      'document',
      'user',
      'document',
    ]);
    expect(await t.call('imports.run', { paths: [file] })).toMatchObject({ messages: 3, unanswered: ['me'] });
  });

  test('a later export that starts elsewhere adds only what is new, and attachments are never read', async () => {
    const t = testEngine();
    const text = (...said: string[]) => said.map((words) => `[13/05/2026, 09:00:00] Ida: ${words}`).join('\n');
    await t.call('imports.run', {
      paths: [folderOf({ '_chat.txt': text('<attached: 1-cv.txt>', 'Hi', 'ok', 'ok'), '1-cv.txt': 'I am a pilot.' })],
    });
    const later = fileOf('later.zip', await zipOf({ '_chat.txt': text('ok', 'ok', 'Bye'), 'will.md': 'I leave all.' }));
    expect(await t.call('imports.run', { paths: [later] })).toMatchObject({
      conversations: 0,
      messages: 1,
      duplicates: 2,
    });
    expect((await t.call('proposals.list', {})).proposals).toEqual([]);
  });

  test('a Slack channel is one conversation over its days, with names for ids', async () => {
    const said = (user: string, ts: string, text: string) => [{ type: 'message', user, ts, text }];
    const zip = await zipOf({
      'hives/2026-05-05.json': said(
        'U2',
        '1777971600.000100',
        '<@U1> &amp;lt; &lt;b&gt; in <#C1>, <https://a.example|here>',
      ),
      'hives/2026-05-04.json': said('U1', '1777885260.000200', 'Hi'),
      'users.json': [
        { id: 'U1', name: 'ida', profile: { display_name: 'Ida B' } },
        { id: 'U2', real_name: 'Omar' },
      ],
      'channels.json': [{ id: 'C1', name: 'hives' }],
    });
    const { turns, conversations } = await read(fileOf('s.zip', zip), { me: ['@ida'] });
    expect(turns).toEqual(['user: Hi', 'document: @Ida B &lt; <b> in #hives, [here](https://a.example)']);
    expect(conversations).toMatchObject(Array(2).fill({ key: conversations[0].key, title: '#hives' }));
  });
});
