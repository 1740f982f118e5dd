import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { MINUTE } from '#shared/time.ts';
import { testEngine } from '../../testing/engine.ts';
import { BUILT, runProgram } from '../../testing/program.ts';
import { scratchUser } from '../../testing/scratch-user.ts';
import { selectBlocks, sqlOn } from '../../testing/sql.ts';
import { listenSocket } from '../socket/listen.ts';
import { callFor } from './payload.ts';

const SESSION = { session_id: 's1', cwd: '/code/oven' };

async function setUp(app, dispatch?) {
  const t = testEngine({ now: Date.now() });
  if (app) {
    const socket = await listenSocket({ ...t, dispatch: dispatch ?? t.dispatch }, t.ctx.dataFolder.storeFile);
    onTestFinished(() => socket.close());
  }
  const env = { ...scratchUser().env, CLAUDE_PROJECT_DIR: SESSION.cwd };
  /** What it adds to Claude's context. */
  async function hook(event, payload = {}) {
    const ran = await runProgram(
      process.execPath,
      [join(BUILT, 'reverie-hook.cjs'), event, `REVERIE_HOME=${t.home}`],
      env,
      JSON.stringify({ ...SESSION, ...payload }),
    );
    expect(ran.code).toBe(0);
    return ran.stdout && JSON.parse(ran.stdout).hookSpecificOutput.additionalContext;
  }
  return { t, hook };
}

const line = (uuid, type, content) =>
  `${JSON.stringify({ type, uuid, sessionId: 's1', cwd: SESSION.cwd, timestamp: new Date().toISOString(), message: { id: uuid, role: type, content } })}\n`;

describe.each([
  ['running', true],
  ['closed', false],
])('with the app %s', (_, app) => {
  test('it ends by itself, since a forced exit can hang Node', async () => {
    const { t } = await setUp(app);
    await t.call('memory.remember', { text: 'Is called Ana.', level: 'core' });

    const ran = await runProgram(
      process.execPath,
      ['--trace-exit', join(BUILT, 'reverie-hook.cjs'), 'SessionStart', `REVERIE_HOME=${t.home}`],
      scratchUser().env,
      JSON.stringify(SESSION),
    );

    expect(ran).toMatchObject({ code: 0, stdout: expect.stringContaining('Ana'), stderr: '' });
  });

  test("a session gets core and its project's memory, and a prompt gets what bears on it", async () => {
    const { t, hook } = await setUp(app);
    await t.call('memory.remember', { text: 'Is called Ana.', level: 'core' });
    await t.call('memory.remember', { text: 'Deploys go out on Fridays.', scope: 'oven' });
    await t.call('memory.remember', { text: 'Deploys go out on Mondays.', scope: 'kiln' });

    const [opening, recalled] = [
      await hook('SessionStart'),
      await hook('UserPromptSubmit', { prompt: 'When do deploys go out?', cwd: '/code/oven/src' }),
    ];

    expect(opening).toMatch(/Ana[^]*Fridays/);
    expect(recalled).toContain('Fridays');
    expect(opening + recalled).not.toContain('Mondays');
    expect(await hook('UserPromptSubmit', { prompt: 'zebra' })).toBe('');
    expect((await t.call('clients.log', {})).receipts).toMatchObject([
      { client: 'claude-code', method: 'hooks.prompt', scope: 'oven', ids: ['ltm_fact_002'] },
      { client: 'claude-code', method: 'hooks.start', ids: ['ltm_fact_001', 'ltm_fact_002'] },
    ]);
  });

  test('a failed tool is a retry until it succeeds', async () => {
    const { t, hook } = await setUp(app);
    const retries = () => selectBlocks(t.ctx, `type = 'retry'`);
    await hook('PostToolUseFailure', { tool_name: 'Bash', tool_input: { command: 'make' }, error: 'no rule' });
    expect(retries()).toMatchObject([{ text: 'Bash failed on "make": no rule', scope: 'oven', resolvedAt: null }]);
    await hook('PostToolUse', { tool_name: 'Bash', tool_input: { command: 'make' } });
    expect(retries()).toMatchObject([{ resolvedAt: expect.any(Number) }]);
  });

  test('the transcript is taken in as it grows, once, and without what was injected', async () => {
    const { t, hook } = await setUp(app);
    await t.call('memory.remember', { text: 'Is called Ana.', level: 'core' });
    const transcript_path = join(t.home, 's1.jsonl');
    writeFileSync(
      transcript_path,
      line('a', 'user', `${await hook('SessionStart')}\nFix the timer`) + line('b', 'assistant', 'Fixed.'),
    );

    expect(await hook('Stop', { transcript_path })).toBe('');
    appendFileSync(transcript_path, `${line('c', 'user', 'Thanks')}{"type":"assi`);
    await hook('SessionEnd', { transcript_path });

    expect(selectBlocks(t.ctx, `level = 'message' AND scope = 'oven' ORDER BY seq`).map(({ text }) => text)).toEqual([
      'Fix the timer',
      'Fixed.',
      'Thanks',
    ]);
    expect((await t.call('imports.run', { paths: [transcript_path] })).messages).toBe(0);
  });
});

test("a command of Codex's fails or succeeds by its transcript, and counts as neither without one", () => {
  const transcript_path = join(scratchUser().home, 'rollout.jsonl');
  const ended = (id, exit_code) =>
    JSON.stringify({ payload: { item: { id, aggregated_output: '"exit_code":9', exit_code } } });
  writeFileSync(transcript_path, [ended('a', 3), ended('b', 0)].join('\n'));
  const payload = { transcript_path, tool_name: 'Bash', tool_input: { command: 'make' }, tool_response: 'no rule' };
  const errorOf = (tool_use_id) =>
    callFor('PostToolUse', { ...payload, tool_use_id }, { REVERIE_CLIENT: 'codex' })?.input.error;
  expect(['a', 'b', 'c'].map(errorOf)).toEqual(['Exit code 3\nno rule', null, undefined]);
});

test('a session that ends while another process holds the store is taken in afterwards', async () => {
  const { t, hook } = await setUp(false);
  const transcript_path = join(t.home, 's1.jsonl');
  writeFileSync(transcript_path, line('a', 'user', 'Fix the timer') + line('b', 'assistant', 'Fixed.'));
  sqlOn(t.ctx).db.exec('BEGIN IMMEDIATE');
  await hook('SessionEnd', { transcript_path }).finally(() => sqlOn(t.ctx).db.exec('ROLLBACK'));
  expect(selectBlocks(t.ctx, 'TRUE')).toEqual([]);
  await t.advance(MINUTE);
  expect(selectBlocks(t.ctx, `level = 'message' ORDER BY seq`).map(({ text }) => text)).toEqual([
    'Fix the timer',
    'Fixed.',
  ]);
  expect(t.ctx.dataFolder.waitingTranscripts()).toEqual([]);
});

test('with the app stuck and the write lock held, a prompt is still answered by words', async () => {
  const { t, hook } = await setUp(true, () => new Promise(() => undefined));
  await t.call('memory.remember', { text: 'Deploys go out on Fridays.' });
  sqlOn(t.ctx).db.exec('BEGIN IMMEDIATE');
  const recalled = await hook('UserPromptSubmit', { prompt: 'When do deploys go out?' }).finally(() =>
    sqlOn(t.ctx).db.exec('ROLLBACK'),
  );
  expect(recalled).toContain('Fridays');
});

test.each([
  [['hook'], ''],
  [['hook', 'NoSuchEvent', '--what', 'more'], '{}'],
  [['hook', 'user-prompt-submit'], 'not JSON'],
  [['hook', 'Stop'], '{"transcript_path": "/no/such/file"}'],
])('reverie %j exits 0 and prints nothing, given %j', async (args, input) => {
  expect(await scratchUser().reverie(args, input)).toMatchObject({ code: 0, stdout: '' });
});
