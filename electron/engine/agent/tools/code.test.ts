import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openFiles } from '../../../adapters/sandbox/files.ts';
import { createSandbox } from '../../../adapters/sandbox/index.ts';
import { interpret } from '../../../adapters/sandbox/interpret.ts';
import { testEngine } from '../../../testing/engine.ts';
import { lastTurnOf, scriptedModel, toolCall } from '../../../testing/scripted-model.ts';

const TOTAL = `const totals = {};
for (const [day, amount] of readCsv('sales.csv').slice(1)) totals[day.slice(0, 7)] = (totals[day.slice(0, 7)] ?? 0) + +amount;
writeFile('totals.csv', Object.entries(totals).join('\\n'));
totals`;

async function interpreted(code, files = []) {
  let output = '';
  const error = await interpret(code, openFiles(files), ({ logged = '' }) => (output += logged));
  return output + (error ?? '');
}

test('a CSV is totalled by month, and the file that is written can be saved, until its chat is erased', async () => {
  const model = scriptedModel((request) =>
    request.messages.length === 1
      ? [
          toolCall('run_code', { code: TOTAL, attached: ['sales.csv'] }),
          toolCall('run_code', { code: '1', attached: ['../config.json'] }),
        ]
      : 'Done.',
  );
  const t = testEngine({ model, settings: { capture: 'manual' } });
  const folder = join(t.home, 'books');
  mkdirSync(folder);
  writeFileSync(join(folder, 'sales.csv'), 'day,amount\n2026-01-03,10.5\n2026-01-20,4\n2026-02-01,7\n');
  const { id } = await t.call('conversations.create', { folder, incognito: true });
  await t.call('chat.ask', { text: 'Total this CSV by month', threadId: id });

  expect(lastTurnOf(model.requests.at(-1))).toBe(
    '<output wrote="totals.csv">{"2026-01":14.5,"2026-02":7}</output>\n../config.json is outside the folder.',
  );
  const [step] = (await t.call('conversations.messages', { id })).messages.at(-1).answer.steps;
  expect(step).toMatchObject({ input: TOTAL, files: [{ threadId: id, name: 'totals.csv' }] });
  expect(atob((await t.call('threads.download', { id, name: 'totals.csv' })).base64)).toBe('2026-01,14.5\n2026-02,7');
  await t.call('conversations.close', { id });
  expect(existsSync(join(t.home, 'scratch', id))).toBe(false);
});

test.each(['chat', 'fork'])('an attached CSV of many passages is totalled in a %s', async (where) => {
  const model = scriptedModel((request) => {
    if (request.messages.length > 1) return lastTurnOf(request);
    const forking = [toolCall('fork', { title: 'Sum', task: 'Sum', wait: true })];
    return request.purpose === where ? [toolCall('run_code', { code: TOTAL })] : forking;
  });
  const t = testEngine({ model, settings: { capture: 'manual' } });
  const csv = `\uFEFFday;amount\r\n${'2026-01-03;2\r\n2026-02-01;3\r\n'.repeat(500)}`;
  const file = await t.call('attachments.add', { name: 'sales.csv', base64: Buffer.from(csv).toString('base64') });
  const { threadId, answer } = await t.call('chat.ask', { text: 'Total this CSV by month', attachmentIds: [file.id] });
  expect(answer).toContain('{"2026-01":1000,"2026-02":1500}');
  const [fork] = (await t.call('conversations.messages', { id: threadId })).messages.at(-1).forks;
  const { base64 } = await t.call('threads.download', { id: fork?.id ?? threadId, name: 'totals.csv' });
  expect(atob(base64)).toBe('2026-01,1000\n2026-02,1500');
});

test.each([
  ['[typeof fetch, typeof process, typeof require, typeof std, typeof os].join()', /^(undefined,?){5}\n$/],
  ['await import("node:fs")', /could not load module/],
  ['await Promise.resolve(new Map([[1n, 0 / 0]]))', /^{"1":"NaN"}\n$/],
  ['await new Promise(() => {})', /never happen/],
  ['console.log("before");\nnull.x', /^before\nTypeError.*\n.*code\.js:2/],
  ['let let', /^SyntaxError/],
  ['readFile("other.txt")', /There is no other\.txt here/],
  ['writeFile("../x", "")', /not a plain file name/],
  ['writeFile("Con.txt", "")', /Windows allows no file called "Con\.txt"/],
  ['writeFile("console.txt", ""); listFiles()', /^\["console\.txt"\]\n$/],
  ['for (let i = 0; ; i++) writeFile(i + ".txt", "")', /may write 20 files/],
  [
    'for (let i = 0; i < 999; i++) console.log("x".repeat(999))',
    /^(x{999}\n){100}\n\[Any more output is left out\.\]\n$/,
  ],
  ['const kept = []; for (;;) kept.push(new ArrayBuffer(2 ** 26))', /ran out of memory/],
])('the sandbox answers %s', async (code, expected) => {
  expect(await interpreted(code)).toMatch(expected);
});

test('a program that never ends is killed, and keeps what it logged but not what it wrote', async () => {
  const code =
    'writeFile("a.txt", "a"); try { (function f() { f() })() } catch (e) { console.log(e.message) } for (;;);';
  expect(await createSandbox(1).run(code, [], new AbortController().signal)).toEqual({
    output: 'stack overflow\n',
    error: 'It was stopped after 1 s.',
    written: [],
  });
});

test.each([
  Buffer.from('\uFEFFday;sum\r\n\r\n"1 März"; 1,5\r\n;\r\n'),
  Buffer.from('\uFEFFday\tsum\r1 März\t1,5', 'utf16le'),
  Buffer.from('sep=|\nday|sum\n1 März|1,5\n'),
])('a CSV is read however it was saved', (bytes) => {
  expect(openFiles([{ name: 'a.csv', bytes }]).readCsv('a.csv', '')).toEqual([
    ['day', 'sum'],
    ['1 März', '1,5'],
  ]);
});

test('a decimal comma in every row is not taken for the delimiter', () => {
  const bytes = Buffer.from('Sales, 2026\nday;sum\n1 März;1,5\n2 März;2,5');
  expect(
    openFiles([{ name: 'a.csv', bytes }])
      .readCsv('a.csv', '')
      .at(-1),
  ).toEqual(['2 März', '2,5']);
});
