import { expect, test } from 'vitest';
import { pastConversation } from '../../../testing/builders.ts';
import { testEngine } from '../../../testing/engine.ts';
import { scratchUser } from '../../../testing/scratch-user.ts';

function userWithHistory() {
  const t = testEngine({ lifetime: 'short' });
  const createdAt = Date.parse('2026-05-15T09:12:00Z');
  pastConversation(t.ctx, [{ text: 'I moved to Toronto in May.', externalId: 'm-17', createdAt }]);
  return scratchUser(t.home);
}

const parsed = (lines: string) =>
  lines
    .trim()
    .split('\n')
    .map((line): unknown => JSON.parse(line));

test('recall prints a line of JSON for each cue on its input, and warns once that it went by words', async () => {
  const { code, stdout, stderr } = await userWithHistory().reverie(['memory', 'recall', '-'], 'Toronto\r\nsubmarine\n');
  const hit = {
    tier: 'stm',
    level: 'message',
    createdAt: '2026-05-15T09:12:00Z',
    externalId: 'm-17',
    signals: { lexical: 1 },
  };
  expect(parsed(stdout)).toMatchObject([
    { cue: 'Toronto', ms: {}, hits: [hit] },
    { cue: 'submarine', hits: [] },
  ]);
  expect([code, stderr.match(/words alone/g)?.length]).toEqual([0, 1]);
});

test('--as-of takes a day, and refuses one that does not exist', async () => {
  const user = userWithHistory();
  const asOf = (day: string) => user.reverie(['memory', 'recall', 'Toronto', '--as-of', day]);
  expect((await asOf('2026-05-13')).stdout).toBe('Nothing matches.\n');
  expect((await asOf('2026-05-16')).stdout).toContain('I moved to Toronto');
  expect(await asOf('2026-02-30')).toMatchObject({ code: 2, stdout: '' });
});

test('context prints what a turn would be given, after a reindex too', async () => {
  const user = userWithHistory();
  expect((await user.reverie(['memory', 'reindex'])).stdout).toContain('Indexed 1 block by words');
  expect((await user.reverie(['memory', 'context', 'Toronto'])).stdout).toMatch(
    /^<memory .*Toronto in May.<\/memory>\n$/,
  );
});
