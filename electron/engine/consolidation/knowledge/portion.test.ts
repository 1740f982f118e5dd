import { expect, test } from 'vitest';
import { ReverieError } from '#shared/errors.ts';
import { pastConversation } from '../../../testing/builders.ts';
import { consolidator } from '../../../testing/consolidator.ts';
import { testEngine } from '../../../testing/engine.ts';
import { promptOf } from '../../../testing/scripted-model.ts';
import { sqlOn } from '../../../testing/sql.ts';

const SENTENCES = Array.from({ length: 400 }, (_, day) => `On day ${day} I walked to 京都 and back.`);
const BEES = { quote: 'I keep bees', text: 'The user keeps bees.' };

/** Its third extraction fails, part way through a long message. */
async function interrupted() {
  const model = consolidator(
    { memories: [BEES, { quote: 'On day 200 I walked', text: 'A walk.' }] },
    { contextTokens: 4096 },
  );
  const answer = model.script;
  const read: string[] = [];
  let calls = 0;
  model.script = (request, onText) => {
    if (request.purpose !== 'extract') return answer(request, onText);
    if (++calls === 3) throw new ReverieError('overloaded', 'Busy.');
    read.push(...(promptOf(request).match(/(?<=<message key=[^>]*>)[^<]*/g) ?? []));
    return answer(request, onText);
  };
  const t = testEngine({ model });
  const turns = ['Hello.', 'Hi.', SENTENCES.join(' '), 'Quite a walk.', 'I keep bees.'];
  const { messages } = pastConversation(t.ctx, turns);
  expect((await t.call('consolidation.run', {})).failures).toHaveLength(1);
  return { t, read, longId: messages[2]?.id ?? '' };
}

test('a long message is read whole and once, cut between sentences, even across a failure', async () => {
  const { t, read } = await interrupted();
  expect(await t.call('consolidation.run', {})).toMatchObject({ failures: [], pending: 0, proposals: 2 });
  expect(read.join('')).toBe(`Hello.${SENTENCES.join(' ')}I keep bees.`);
  expect(read.filter((passage) => !/\. ?$/.test(passage))).toEqual([]);
});

test('forgetting a half-read message skips nothing of the next', async () => {
  const { t, longId } = await interrupted();
  sqlOn(t.ctx).run('DELETE FROM memory_block WHERE id = ?', longId);
  await t.call('consolidation.run', {});
  expect((await t.call('proposals.list', {})).proposals).toMatchObject([{ text: BEES.text }]);
});

test('a fact in the middle of a paste of 150,000 tokens is found, in a call for each 20,000 or so', async () => {
  const t = testEngine({ model: consolidator({ memories: [BEES] }) });
  const log = 'A line of a log.\n'.repeat(18_000);
  pastConversation(t.ctx, [`${log}I keep bees.\n${log}`]);
  const { calls, pending, proposals } = await t.call('consolidation.run', {});
  expect([pending, proposals]).toEqual([0, 1]);
  expect(calls).toBeLessThan(11);
});
