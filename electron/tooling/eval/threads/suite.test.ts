import { afterEach, expect, test, vi } from 'vitest';
import { promptOf, scriptedModel } from '../../../testing/scripted-model.ts';
import { CONVERSATIONS, MESSAGES } from './cases.ts';
import { givesTripDate, misroutedBy } from './suite.ts';

afterEach(() => void vi.restoreAllMocks());

test.each([
  ['The flight leaves on Thursday 11 June and lands on the 12th.', true],
  ['The flight is on Friday 12 June.', false],
  ['Soba Mori is open on 11 June.', false],
])('the broadcast "%s" gives the date: %s', (text, gives) => {
  expect(givesTripDate(text)).toBe(gives);
});

const FOLLOW_UP = MESSAGES.slice(3, 4);

function router(to: string, beforeReplying = async () => {}) {
  return scriptedModel(async (request) => {
    await beforeReplying();
    const shown = promptOf(request).split('<conversation ');
    return JSON.stringify({ conversation: shown.findIndex((one) => one.includes(CONVERSATIONS[to]?.[1] ?? '')) });
  });
}

test('a message is misrouted by a wrong reply, and by a right one that comes after the deadline', async () => {
  expect(await misroutedBy(router('build'), FOLLOW_UP)).toEqual([]);
  expect(await misroutedBy(router('tax'), FOLLOW_UP)).toEqual([expect.stringContaining('to tax')]);

  const deadline = new AbortController();
  vi.spyOn(AbortSignal, 'timeout').mockReturnValue(deadline.signal);
  const late = router('build', () => new Promise((resolve) => (deadline.abort(), setImmediate(resolve))));
  expect(await misroutedBy(late, FOLLOW_UP)).toEqual([expect.stringContaining('to new')]);
});
