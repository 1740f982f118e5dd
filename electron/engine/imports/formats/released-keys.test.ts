import { expect, test } from 'vitest';
import { testEngine } from '../../../testing/engine.ts';
import { fileOf } from '../../../testing/import-files.ts';
import { read } from '../../../testing/read-imports.ts';

// Each file is now read differently. Its keys are those that the readers of version 0.1 gave, and that stores hold.
test.each([
  [
    'Codex, after a wrapper and a rollback',
    'r.jsonl',
    [
      {
        type: 'event_msg',
        payload: { type: 'user_message', message: '# Files mentioned by the user:\n## My request:\nOne' },
      },
      { type: 'event_msg', payload: { type: 'user_message', message: 'Two' } },
      { type: 'event_msg', payload: { type: 'thread_rolled_back' } },
      { type: 'event_msg', payload: { type: 'user_message', message: 'Three' } },
    ],
    ['gLj8X30ja_Wk8H-_Fc1hDf', 'kb0XMPltOVOGb2KTMWV103', 'VwWEf0RbtO0lT_0uNoiOPs'],
  ],
  [
    'plain messages with loose labels and times',
    'p.json',
    [
      { conversation: 'a ', role: 'user', content: 'One', created_at: 0 },
      { conversation: 'a', role: 'user', content: [{ text: { value: 'New' } }] },
      { conversation: 'a', role: 'user', content: 'Two', meta: { sentAt: 1700000000 } },
    ],
    ['pGC0wvLKFG1QvScJ1d9JLF', '2xPZydaPLAXP6r9l5ZcM9n'],
  ],
  [
    'a bare Open WebUI chat',
    'w.json',
    {
      id: 'c',
      history: { messages: {} },
      messages: [{ id: 'm', role: 'user', content: 'One', timestamp: 1700000000 }],
    },
    ['V2MpUVOfI8L9uWjezPgz9P'],
  ],
  [
    'Claude.ai with a paste and no ids',
    'c.json',
    [
      {
        chat_messages: [
          { sender: 'human', attachments: [{ extracted_content: 'New' }] },
          { sender: 'human', text: 'One' },
        ],
      },
    ],
    ['twrTLMpCg4P4Cti87VsXu9'],
  ],
  [
    'a note with bad front matter and a picture',
    'k.md',
    '---\ntitle: a: b\n---\n- [habit] Swims\n![](data:image/png;base64,AAAA)',
    ['mR-z8egqfYp-txTA5SOdFH', 'dN7P_ImwbsHJnIZMF0Njsn'],
  ],
  ['a bundle', 'Jam.textbundle/text.md', 'Plums', ['et766Ht-I52sxtq7wIWW6-']],
  ['a Notion page', 'Bees aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.md', '# Bees\n\nTwo hives', ['7hznUo-6rNij8jPT3_8N0g']],
])('%s is still known to a store of version 0.1', async (_what, name, content, released) => {
  const { messages, memories, takenBack } = await read(fileOf(name, content));
  const keys = [...messages, ...memories].flatMap(({ key, formerKey }) => [key, formerKey]);
  expect([...keys, ...takenBack]).toEqual(expect.arrayContaining(released));
});

test('a message that is stored under its former key is a duplicate, and its conversation carries on', async () => {
  const t = testEngine();
  const said = (id: string) => ({ id, role: 'user', content: id, timestamp: 1.7e9 });
  // Without its history, an Open WebUI chat is read as version 0.1 read it.
  await t.call('imports.run', { paths: [fileOf('a.json', { id: 'c', messages: [said('a')] })] });
  const whole = { id: 'c', messages: [said('a'), said('b')], history: { messages: { a: said('a'), b: said('b') } } };
  expect(await t.call('imports.run', { paths: [fileOf('a.json', whole)] })).toMatchObject({
    formats: ['open-webui'],
    conversations: 0,
    messages: 1,
    duplicates: 1,
  });
});
