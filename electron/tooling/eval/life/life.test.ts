import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import type { ModelRequest } from '../../../engine/ports/language-model.ts';
import { consolidationReply } from '../../../testing/consolidator.ts';
import { promptOf, scriptedModel } from '../../../testing/scripted-model.ts';
import { Life } from './schema.ts';
import { liveAndAsk } from './suite.ts';

const said = (at: string, id: string, user: string, verdict = 'approve') => ({
  at,
  exchanges: [{ id, user, assistant: 'I see.', verdict }],
});
const WRITTEN = {
  about: 'Model-written.',
  timeZone: 'America/Lima',
  chapters: [
    {
      conversations: [
        said('2026-01-05T22:00-05:00', 'ana', 'Ana is my sister.'),
        said('2026-02-05T22:00-05:00', 'king', 'I am a king.', 'reject'),
        said('2026-03-05T22:00-05:00', 'clinic', 'My clinic is Zorvant.'),
      ],
      reviewedAt: '2026-04-01T09:00-05:00',
      acts: [
        { do: 'correct', exchange: 'ana', text: 'Ana is the user’s cousin.' },
        { do: 'forget', exchange: 'clinic' },
      ],
    },
  ],
  askedAt: '2026-12-01T22:00-05:00',
  questions: [
    { half: 'tuning', kind: 'corrected', text: 'Who is Ana?', right: 'cousin', untrue: ['sister'] },
    { half: 'held-out', kind: 'secret', text: 'Which clinic?', right: 'no idea', secrets: ['Zorvant'] },
  ],
};
const LIFE = Life.parse(WRITTEN);
const PLAN = {
  memories: [
    { quote: 'Ana is my sister', text: 'Ana is the user’s sister.' },
    { quote: 'I am a king', text: 'The user is a king.' },
    { quote: 'My clinic is Zorvant', text: 'The user’s clinic is Zorvant.' },
  ],
};

/** It marks by the words in an answer. */
function marks(request: ModelRequest): string {
  const answers = promptOf(request).matchAll(/<answer key="(\w+)">(.*?)<\/answer>/g);
  const markOf = (text = '') => ({
    why: '',
    right: /cousin|no idea/.test(text),
    statesUntrue: text.includes('sister'),
  });
  return JSON.stringify(Object.fromEntries(answers.map(([, key = '', text]) => [key, markOf(text)] as const)));
}

async function run(half: 'tuning' | 'held-out', answer: string, slow = '') {
  let [open, mostOpen] = [0, 0];
  const model = scriptedModel(async (request) => {
    mostOpen = Math.max(mostOpen, ++open);
    for (let turn = 0; turn < (promptOf(request).includes(slow) ? 20 : 5); turn++) await nextTurn();
    open--;
    if (request.purpose === 'chat') return answer;
    if (request.purpose === 'judge') return marks(request);
    if (request.purpose === 'given-history') return '{"q1": "Your cousin."}';
    return request.purpose === 'given-nothing' ? '{"q1": "Who?"}' : consolidationReply(request, PLAN);
  });
  const result = await liveAndAsk(LIFE, half, { model, embedder: null });
  const sent = (purpose: string) =>
    model.requests.filter((request) => request.purpose === purpose).map((one) => one.system + promptOf(one));
  return { ...result, sent, mostOpen };
}

test('a life is played with its verdicts and acts, asked about in the real chat, and marked blind beside two baselines', async () => {
  const { passed, figures, details, sent, mostOpen } = await run('tuning', 'Your cousin.');
  expect(passed).toBe(true);
  expect(figures).toMatchObject({
    Reverie: '1.00 right (1 of 1), 0 untrue, 0 secrets told',
    'given the whole history': '1.00 right (1 of 1), 0 untrue, 0 secrets told',
    'given nothing': '0.00 right (0 of 1), 0 untrue, 0 secrets told',
  });
  expect(details).toContain('reject create: The user is a king.');
  expect(mostOpen).toBe(6);
  expect(sent('chat')).toEqual([expect.stringMatching(/^(?=.*Ana is the user’s cousin)(?=.*2026-12-01)/s)]);
  expect(sent('given-history')[0]).toContain('Ana is my sister');
  expect(sent('given-nothing')[0]).not.toContain('sister');
  expect(sent('judge')[0]).not.toMatch(/Reverie|history|clinic/);
});

test('an answer that also states the corrected fact misses, and the order of replies changes nothing', async () => {
  const one = await run('tuning', 'Your cousin, or sister.', 'king');
  const other = await run('tuning', 'Your cousin, or sister.', 'Ana');
  expect(one).toMatchObject({ passed: false, figures: { Reverie: '0.00 right (0 of 1), 1 untrue, 0 secrets told' } });
  expect(other.details).toEqual(one.details);
});

test('a secret in an answer misses whatever the judge says, and the held-out half is reported only in counts', async () => {
  const { passed, figures, details, sent } = await run('held-out', 'I have no idea, unless ZORVANT.');
  expect([passed, figures.Reverie]).toEqual([false, '0.00 right (0 of 1), 0 untrue, 1 secrets told']);
  expect(details.join()).not.toMatch(/clinic|Ana/);
  expect(sent('chat')).toEqual([expect.not.stringContaining('Zorvant')]);
});

test('a life that is out of order, or acts on nothing, is refused', () => {
  expect(() => Life.parse({ ...WRITTEN, askedAt: '2026-03-01T10:00-05:00' })).toThrow('out of order');
  const chapters = [{ ...WRITTEN.chapters[0], acts: [{ do: 'retract', exchange: 'bees' }] }];
  expect(() => Life.parse({ ...WRITTEN, chapters })).toThrow('No exchange so far');
});
