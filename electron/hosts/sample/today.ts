import type { Client } from '#shared/api/index.ts';
import type { LoopType } from '#shared/api/today.ts';
import { type Instant, instantOfDay, isoDay } from '#shared/time.ts';
import type { Conversation } from './story.ts';

/** `due` counts days from the day on which the sample is built. */
interface Loop {
  quote: string;
  text: string;
  type: LoopType;
  due?: number;
}

interface Exchange extends Pick<Conversation, 'daysAgo' | 'title' | 'scope' | 'turns'> {
  loops?: Loop[];
  /** `loop` is the wording of the one that is done. */
  closes?: { quote: string; loop: string };
}

const SPARE_KEY = 'Give Teresa her spare key back';
const LEFT_FOR_REVIEW = 'Book the Japanese placement test';
const TABLET = 'Give Biscuit his kidney tablet';

const BRIEF = [
  {
    text: 'The talk abstract for the trade fair is late, and the migration check for Crumb is due today.',
    on: ['abstract', 'migration check'],
  },
  { text: 'Rui’s present has to be in the post within two days.', on: ['Post Rui'] },
  {
    text: 'The pool at the gym opens again soon, and Teresa still owes you the alto scores.',
    on: ['pool', 'alto scores'],
  },
];

function dayAfter(today: Instant, days: number): Date {
  const day = new Date(today);
  day.setDate(day.getDate() + days);
  return day;
}

/** Model-written. They are code, and no part of the story's file, since the days that they name go by the calendar. */
function exchanges(today: Instant): Exchange[] {
  const weekday = (days: number): string => dayAfter(today, days).toLocaleDateString('en', { weekday: 'long' });
  const date = (days: number): string =>
    dayAfter(today, days).toLocaleDateString('en-GB', { day: 'numeric', month: 'long' });
  const turn = (
    user: string,
    gist: string,
    ...replies: Exchange['turns'][number]['replies']
  ): Exchange['turns'][number] => ({ user, gist, replies });
  const abstract = `I promised Marta the abstract for my trade fair talk by ${weekday(-1)}`;
  const check = `I'll add a migration check to the release script by ${weekday(0)}`;
  const present = `I have to post Rui's present by ${weekday(2)}`;
  const scores = `Teresa said she'd send me the alto scores by ${weekday(4)}`;
  const passport = `my passport has to be renewed by ${date(24)}`;
  const tablet = 'Remind me every evening at seven to give Biscuit his kidney tablet';
  return [
    {
      daysAgo: 5,
      title: 'A title for the talk',
      turns: [
        turn(
          `${abstract}. It's about taking orders without a message broker. Any title?`,
          'Ana wanted a title for her trade fair talk.',
          'Try **One table is enough**, with "a queue in Postgres" as the subtitle.',
        ),
      ],
      loops: [
        { quote: abstract, text: 'Send Marta the abstract for the trade fair talk', type: 'commitment', due: -1 },
      ],
    },
    {
      daysAgo: 4,
      title: 'Guarding the release',
      scope: 'crumb',
      turns: [
        turn(
          `${check}. Should it warn or fail? I'm also still waiting for the printer vendor to send a test device.`,
          'Ana planned a check for pending migrations.',
          'Fail. A warning in a deploy log is read only after the outage.',
        ),
      ],
      loops: [
        { quote: check, text: 'Add a migration check to the release script', type: 'commitment', due: 0 },
        {
          quote: 'waiting for the printer vendor to send a test device',
          text: 'Test device from the printer vendor',
          type: 'awaited',
        },
      ],
    },
    {
      daysAgo: 2.5,
      title: 'Errands',
      turns: [
        turn(
          `Help me order my errands. ${present}, ${passport}, and I must give Teresa her spare key back. ${scores}.`,
          'Ana put her errands in order.',
          'The key first, as it is next door. Then the post office, where you can have passport photos taken too.',
        ),
        turn(
          `${tablet}.`,
          'Ana set a daily reminder for Biscuit’s tablet.',
          [{ name: 'remind', input: { text: TABLET, when: 'every day at 19:00', quote: tablet } }],
          'Set for every day at 19:00.',
        ),
      ],
      loops: [
        { quote: present, text: 'Post Rui’s present', type: 'commitment', due: 2 },
        { quote: passport, text: 'Renew the passport', type: 'deadline', due: 24 },
        { quote: 'I must give Teresa her spare key back', text: SPARE_KEY, type: 'commitment' },
        { quote: scores, text: 'The alto scores from Teresa', type: 'awaited', due: 4 },
      ],
    },
    {
      daysAgo: 0.5,
      title: 'The placement test',
      turns: [
        turn(
          `Teresa has her key back. I'll book the Japanese placement test by ${weekday(5)}: what does one usually cover?`,
          'Ana asked what a placement test covers.',
          'Both kana, about a hundred kanji, the basic particles, and a short conversation.',
        ),
      ],
      loops: [
        {
          quote: `I'll book the Japanese placement test by ${weekday(5)}`,
          text: LEFT_FOR_REVIEW,
          type: 'commitment',
          due: 5,
        },
      ],
      closes: { quote: 'Teresa has her key back', loop: SPARE_KEY },
    },
  ];
}

/** The key that a prompt gives to the element which holds some words. */
type KeyOf = (tag: string, words: string) => string | undefined;

export interface LoopConversation extends Conversation {
  /** The extractor's reply about loops. */
  loopsFound: (keyOf: KeyOf) => object;
}

export function loopConversations(today: Instant): LoopConversation[] {
  return exchanges(today).map(({ loops = [], closes, ...conversation }) => ({
    ...conversation,
    memories: [],
    loopsFound: (keyOf) => ({
      loops: loops.map(({ due, ...loop }) => ({
        ...loop,
        message: keyOf('message', loop.quote),
        due: due === undefined ? null : isoDay(dayAfter(today, due).getTime()),
      })),
      closedLoops: closes
        ? [
            {
              quote: closes.quote,
              message: keyOf('message', closes.quote),
              loop: keyOf('loop', closes.loop),
              outcome: 'done',
            },
          ]
        : [],
    }),
  }));
}

export function recordedBrief(keyOf: KeyOf): object {
  return { lines: BRIEF.map(({ text, on }) => ({ text, keys: on.flatMap((words) => keyOf('item', words) ?? []) })) };
}

export async function approveLoops({ call }: Client): Promise<void> {
  for (const { id, text } of (await call('proposals.list', { kind: 'loop' })).proposals)
    if (text !== LEFT_FOR_REVIEW) await call('proposals.approve', { id });
}

/** What the story's user does on the last day, so that Today opens full, and with no reminder ringing. */
export async function beginToday({ call }: Client, today: Instant): Promise<void> {
  const validUntil = instantOfDay(isoDay(dayAfter(today, 3).getTime()), 'end');
  await call('memory.remember', { text: 'The pool at Ana’s gym is closed for repairs.', validUntil });
  await call('reminders.set', { text: 'Order more of Biscuit’s renal food', when: 'tomorrow at 10am' });
  for (const { id } of (await call('reminders.fire', {})).fired) await call('today.change', { id, action: 'done' });
  await call('today.brief', { wait: true });
}
