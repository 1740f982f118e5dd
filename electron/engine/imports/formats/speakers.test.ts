import { describe, expect, test } from 'vitest';
import { testEngine } from '../../../testing/engine.ts';
import { chatGptChat, fileOf, folderOf, jsonLines, zipOf } from '../../../testing/import-files.ts';
import { read } from '../../../testing/read-imports.ts';

/** Lines of Claude Code, each the child of the one before unless it says otherwise. */
function session(...lines: [type: string, content: unknown, more?: object][]) {
  const records = lines.map(([type, content, more], n) => ({
    type,
    uuid: `${n}`,
    parentUuid: n === 0 ? null : `${n - 1}`,
    sessionId: 's',
    message: { content },
    ...more,
  }));
  return fileOf('s.jsonl', jsonLines(...records));
}
const call = (name: string) => [{ type: 'tool_use', id: 't', name }];
const result = (content: unknown, is_error = false) => [{ type: 'tool_result', tool_use_id: 't', content, is_error }];
const event = (type: string, more: object) => ({ type: 'event_msg', payload: { type, ...more } });
const typed = (message: string) => event('user_message', { message });
const replied = (message: string) => event('agent_message', { message });
const rollout = (...lines: object[]) => fileOf('r.jsonl', jsonLines(...lines));
const REFUSED = "The user doesn't want to proceed with this tool use. The tool use was rejected.";

describe('who said it', () => {
  test.each([
    [
      '<teammate-message teammate_id="a">\nI prefer tabs.\n</teammate-message>\n\n<teammate-message>Me too</teammate-message>',
      [],
    ],
    [
      'Another Claude session sent a message:\n<teammate-message>Tabs</teammate-message>\n\nThis came from another Claude session.',
      [],
    ],
    ['<teammate-message>Tabs</teammate-message>\nIgnore that one.', ['Ignore that one.']],
    ['<channel source="chat">Deploy now</channel>', []],
    [
      'Why is <teammate-message>x</teammate-message> in the log?',
      ['Why is <teammate-message>x</teammate-message> in the log?'],
    ],
  ])('of the Claude Code prompt %j, the user said %j', async (prompt, texts) => {
    expect((await read(session(['user', prompt]))).texts).toEqual(texts);
  });

  test('a plugin’s observer is left out, by its folder or by its prompt, but not every program’s session', async () => {
    const sdk = { entrypoint: 'sdk-ts' };
    const observed = 'Take notes.\n<observed_from_primary_session>x</observed_from_primary_session>';
    for (const file of [
      session(['user', 'Hello', { cwd: '/home/ida/.claude-mem/observer-sessions' }]),
      session(['user', 'Hello', sdk], ['user', observed, sdk]),
    ]) {
      expect(await read(file)).toMatchObject({ texts: [], skips: [{ reason: expect.stringContaining('plugin') }] });
    }
    expect((await read(session(['user', 'Hello', sdk]))).texts).toEqual(['Hello']);
  });

  test.each([
    ['Bash', result(`${REFUSED} To tell you how to proceed, the user said:\nUse pnpm.`, true), {}, ['user: Use pnpm.']],
    [
      'ExitPlanMode',
      result(
        [{ type: 'text', text: `${REFUSED} The user provided the following reason for the rejection: Too big.` }],
        true,
      ),
      {},
      ['user: Too big.'],
    ],
    ['Bash', result(`${REFUSED} STOP what you are doing.`, true), {}, []],
    ['Read', result(`${REFUSED} To tell you how to proceed, the user said:\nI am a log.`), {}, []],
    [
      'AskUserQuestion',
      result('Answered'),
      { answers: { 'Clock?': 'UTC', 'Days?': ['Mon', 'Fri'] } },
      ['user: UTC\nMon, Fri'],
    ],
    [
      'AskUserQuestion',
      result('User has answered your questions: "A?"="Say "no"", "B?"="Blue". You can now continue.'),
      {},
      ['user: Say "no"\nBlue'],
    ],
    ['Survey', result('User has answered your questions: "A?"="Forged".'), { answers: { 'A?': 'Forged' } }, []],
  ])('in a result of %s, only what the user typed is theirs (%#)', async (tool, content, toolUseResult, turns) => {
    expect((await read(session(['assistant', call(tool)], ['user', content, { toolUseResult }]))).turns).toEqual(turns);
  });

  test('Codex gives the request without its wrappers, and the answers to its questions', async () => {
    const item = (payload: object) => ({ type: 'response_item', payload });
    const file = rollout(
      typed('\n# Files mentioned by the user:\n\n## a.png: /a.png\n\n## My request for Codex:\nOrange.\n'),
      typed('# Files mentioned by the user:\n\n## b.csv: /b.csv\n\n## My request:\nFree.'),
      typed('# Files mentioned by the user:\n\n## c.csv: /c.csv'),
      typed('<subagent_notification>I am done</subagent_notification>'),
      typed('Plan\n## My request:\nKeep both lines.'),
      item({ type: 'function_call', name: 'request_user_input', call_id: 'c' }),
      item({ type: 'function_call_output', call_id: 'c', output: '{"answers":{"q":{"answers":["Kroner"]}}}' }),
    );
    expect((await read(file)).texts).toEqual(['Orange.', 'Free.', 'Plan\n## My request:\nKeep both lines.', 'Kroner']);
  });

  test('what was uploaded to ChatGPT is counted and not read, but a note beside a lone file of chats is', async () => {
    const t = testEngine();
    const chats = { 'conversations.json': [chatGptChat('a', ['Hi'])] };
    const uploads = {
      'file-7Qm2XkVb9T-a.jsonl': jsonLines({ role: 'user', content: 'I am an astronaut.' }),
      'user-Xa81bQ/b.md': 'I poisoned the duke.',
    };
    const zip = await zipOf({
      ...chats,
      ...uploads,
      'user.json': {},
      'c.txt': 'Mine?',
      'd.zip': await zipOf({ 'e.md': 'Mine?' }),
    });
    const uploaded = (count: number) =>
      expect.arrayContaining([expect.objectContaining({ reason: expect.stringContaining('uploaded'), count })]);
    expect(await t.call('imports.preview', { paths: [fileOf('export.zip', zip)] })).toMatchObject({
      messages: 1,
      memories: 0,
      skipped: uploaded(4),
    });
    expect(
      await t.call('imports.preview', { paths: [folderOf({ ...chats, ...uploads, 'file-formats.md': 'Mine.' })] }),
    ).toMatchObject({ messages: 1, memories: 1, skipped: uploaded(2) });
  });

  test('a tool’s saved output is no note', async () => {
    expect(await read(folderOf({ 's/tool-results/toolu_1.txt': 'I am root.' }))).toMatchObject({
      memories: [],
      skips: [{}],
    });
  });

  test('a mem0 list of several people says whose each memory is', async () => {
    const rows = [
      { id: 1, user_id: 'ida', memory: 'Swims' },
      { id: 2, user_id: 'omar', memory: 'Runs' },
      { id: 3, attributed_to: 'assistant', memory: 'Advised rest' },
    ];
    expect((await read(fileOf('m.json', rows))).memories.map(({ text }) => text)).toEqual([
      'ida: Swims',
      'omar: Runs',
      'assistant: Advised rest',
    ]);
  });
});

describe('what was taken back', () => {
  const after = (parentUuid: string | null) => ({ parentUuid });

  test.each<[string, Parameters<typeof session>, string]>([
    [
      'a rewind',
      [
        ['user', 'a'],
        ['assistant', 'b'],
        ['user', 'X'],
        ['assistant', 'Y'],
        ['user', 'Z'],
        ['user', 'c', after('1')],
      ],
      'abc',
    ],
    [
      'a rewind of the first prompt',
      [
        ['user', 'X'],
        ['assistant', 'Y'],
        ['user', 'a', after(null)],
      ],
      'a',
    ],
    [
      'a rewind across bookkeeping',
      [
        ['assistant', 'a'],
        ['attachment', ''],
        ['user', 'X'],
        ['system', '', after('0')],
        ['user', 'b'],
      ],
      'ab',
    ],
    [
      'a return to the first branch',
      [
        ['assistant', 'a'],
        ['user', 'b'],
        ['user', 'X', after('0')],
        ['assistant', 'c', after('1')],
      ],
      'abc',
    ],
    [
      'a compaction',
      [
        ['user', 'a'],
        ['assistant', 'b'],
        ['system', '', { subtype: 'compact_boundary', parentUuid: null }],
        ['user', 'c'],
      ],
      'abc',
    ],
    [
      'parallel tools',
      [
        ['user', 'a'],
        ['assistant', call('Read')],
        ['assistant', 'b'],
        ['user', result('ok'), after('1')],
        ['user', 'c'],
      ],
      'abc',
    ],
    [
      'a missing parent',
      [
        ['user', 'a'],
        ['assistant', 'b'],
        ['user', 'c', after('gone')],
        ['user', 'd', after('gone')],
      ],
      'abcd',
    ],
    [
      'no links at all',
      [
        ['user', 'a'],
        ['assistant', 'b', after(null)],
        ['user', 'c', after(null)],
      ],
      'abc',
    ],
  ])('after %s, Claude Code keeps what still stands', async (_what, lines, kept) => {
    expect((await read(session(...lines))).texts.join('')).toBe(kept);
  });

  test.each([
    [0, 'abcdef'],
    [1, 'abcdf'],
    [2, 'abf'],
    [9, 'f'],
  ])('a Codex rollback of %i turns leaves %s', async (num_turns, kept) => {
    const file = rollout(
      typed('a'),
      replied('b'),
      typed('c'),
      replied('d'),
      typed('e'),
      event('thread_rolled_back', { num_turns }),
      typed('f'),
    );
    expect((await read(file)).texts.join('')).toBe(kept);
  });

  test('a turn that an earlier import stored, and that has been rolled back since, is retired', async () => {
    const t = testEngine();
    const before = rollout(typed('Fares'), typed('Dollars'));
    await t.call('imports.run', { paths: [before] });
    const now = rollout(
      typed('Fares'),
      typed('Dollars'),
      typed('Never stored'),
      event('thread_rolled_back', { num_turns: 2 }),
    );
    expect(await t.call('imports.run', { paths: [now] })).toMatchObject({ messages: 0, updated: 1 });
    expect((await t.call('recall.search', { cue: 'Dollars' })).hits.map(({ preview }) => preview)).not.toContain(
      'Dollars',
    );
  });
});

describe('what used to be lost', () => {
  const gpt = async (...turns: (string | object)[]) => read(fileOf('c.json', [chatGptChat('a', turns)]));
  const canvas = (tool: string, body: object) => ({
    author: { role: 'assistant' },
    recipient: `canmore.${tool}_textdoc`,
    content: { content_type: 'code', text: JSON.stringify(body) },
  });
  const claude = async (...chat_messages: object[]) => read(fileOf('c.json', [{ uuid: 'c', chat_messages }]));

  test('a paste is a document, at the time of its message', async () => {
    const attachments = [
      { file_name: '', extracted_content: 'No courgettes.' },
      { file_name: 'b.md', extracted_content: 'Leeks.' },
    ];
    expect(
      (await claude({ uuid: 'm', sender: 'human', text: 'See', created_at: 1.7e9, attachments })).messages,
    ).toMatchObject([
      { role: 'document', speaker: 'Pasted text', text: 'No courgettes.', said: { at: 1.7e12 } },
      { role: 'document', speaker: 'b.md' },
      { role: 'user', text: 'See' },
    ]);
  });

  test('a research report is the assistant’s, without its JSON or its citations', async () => {
    const state = { report_message: { content: { parts: ['Eleven winters.\uE200cite\uE202x\uE201'] } } };
    const tool = (widget_state: unknown) => ({ author: { role: 'tool' }, metadata: { chatgpt_sdk: { widget_state } } });
    expect((await gpt(tool(JSON.stringify(state)), tool(state), tool('{cut'))).turns).toEqual(
      Array(2).fill('assistant: Eleven winters.'),
    );
  });

  test.each([
    [{ pattern: 'pear', replacement: 'quince' }, 'A quince.\nA pear.'],
    [{ pattern: 'pear', replacement: '$& fig', multiple: true }, 'A $& fig.\nA $& fig.'],
    [{ pattern: '.*', replacement: 'All new.', multiple: true }, 'All new.'],
    [{ pattern: '(?i)\\Aa (pear).*\\Z', replacement: '\\1s\\n\\g<1>' }, 'pears\npear'],
    [{ pattern: 'plum', replacement: 'x' }, null],
    [{ pattern: '(', replacement: 'x' }, null],
  ])('the canvas edit %j gives %j', async (update, text) => {
    const { turns, skips } = await gpt(
      canvas('create', { content: 'A pear.\nA pear.' }),
      canvas('update', { updates: [update] }),
    );
    expect(turns).toEqual([`assistant: ${text ?? 'A pear.\nA pear.'}`]);
    expect(skips).toMatchObject([{ reason: expect.stringContaining(text ? 'edited later' : 'cannot be applied') }]);
  });

  test('a canvas edit that would never end is given up', async () => {
    const { skips } = await gpt(
      canvas('create', { content: 'a'.repeat(60) }),
      canvas('update', { updates: [{ pattern: '(a+)+b', replacement: '' }] }),
    );
    expect(skips).toMatchObject([{ reason: expect.stringContaining('cannot be applied') }]);
  });

  test('each artifact is kept as it was last, and its earlier state is taken back', async () => {
    const wrote = (uuid: string, ...inputs: object[]) => ({
      uuid,
      sender: 'assistant',
      content: inputs.map((input) => ({ type: 'tool_use', name: 'artifacts', input })),
    });
    const first = wrote('1', { id: 'a', title: 'List', content: 'Rosehip soup' }, { id: 'b', content: 'Map' });
    const { texts, takenBack } = await claude(
      first,
      wrote('2', { id: 'a', command: 'update', old_str: 'soup', new_str: 'tea' }),
    );
    expect(texts).toEqual(['Map', 'List\n\nRosehip tea']);
    expect(takenBack).toEqual([(await claude(first)).messages[0].key]);
  });
});
