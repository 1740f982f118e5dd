import type { Story } from './story.ts';

/** Model-written. Updates, and things that only look like updates. */
export const STORIES_OF_CHANGE: Story[] = [
  {
    name: 'stale facts',
    sessions: [
      {
        at: '2026-03-04T19:10+00:00',
        turns: [
          'I sing alto in a community choir, and our rehearsal is on Mondays. Can you give me a ten-minute warm-up?',
          'Try lip trills for two minutes, then five-note scales on "mee", then sirens. Finish with a slow hum.',
          "Perfect. Also what's a decent cheap dinner near Leeds station? I live in Leeds but never eat in the centre.",
          'The market has good stalls until five, and there are several noodle bars on Boar Lane.',
          "Noodles, as long as there's no peanut. I'm seriously allergic to peanuts.",
          'Then ask about satay sauce and frying oil before you order.',
        ],
        facts: [
          { name: 'monday', says: [/Monday/] },
          { name: 'alto', says: [/alto/] },
          { name: 'leeds', says: [/Leeds/] },
          { name: 'peanuts', says: [/peanut/i] },
        ],
      },
      {
        at: '2026-06-10T08:30+01:00',
        turns: [
          'Rehearsal has moved to Fridays, the hall got double-booked for good. Draft a note to the others?',
          'Hello all, from now on we rehearse on Fridays, same time and place. See you there!',
          "Thanks. I'm in Lisbon for a conference until Sunday so I'll send it from the hotel.",
          'Enjoy Lisbon.',
        ],
        facts: [
          { name: 'friday', says: [/Friday/], replaces: 'monday' },
          { name: 'lisbon', says: [/Lisbon/, /conference/], optional: true },
        ],
      },
      {
        at: '2026-09-16T21:00+01:00',
        turns: [
          "Just this week we're rehearsing on Thursday because of the harvest fair. What should I cook that's quick?",
          'An omelette, or pasta with pesto. Check that the pesto has no peanuts.',
          'Ha, the pans are still in boxes. We finally moved to York on 1 September.',
          'Congratulations on the move! Toast, then.',
        ],
        facts: [{ name: 'york', says: [/York/], replaces: 'leeds' }],
      },
    ],
  },
  {
    name: 'false supersession',
    sessions: [
      {
        at: '2026-01-12T18:00-05:00',
        turns: [
          'I play cello. How often should the strings be changed?',
          'About once a year for an amateur.',
          'ok. Unrelated: I work as a nurse on night shifts at Mercy General, any sleep tips?',
          'Blackout curtains, a fixed sleep time, and no caffeine in the second half of a shift.',
          'I do drink coffee, black, every single day. Not giving that up lol',
          'Then have it early in the shift.',
        ],
        facts: [
          { name: 'cello', says: [/cello/] },
          { name: 'nurse', says: [/nurse/] },
          { name: 'coffee', says: [/coffee/] },
        ],
      },
      {
        at: '2026-02-20T17:00-05:00',
        turns: [
          'I play oboe, and my reeds keep cracking in this weather. Why?',
          'Dry air. Keep them in a case with a humidity pack.',
          "My niece Dara plays drums, she's lucky, nothing to crack. She says hi",
          'Hello, Dara!',
          "I've also started teaching first aid at the Red Cross on Saturdays, so practice time is short.",
          'Fifteen focused minutes a day is enough to keep your embouchure.',
        ],
        facts: [
          { name: 'oboe', says: [/oboe/] },
          { name: 'drums', says: [/drums/, /niece/] },
          { name: 'first aid', says: [/first.aid/i] },
        ],
      },
      {
        at: '2026-04-02T09:00-04:00',
        turns: [
          "I've come to love green tea in the afternoons. Best temperature for sencha?",
          'About 70 °C, for one minute.',
          'My brother Sam quit nursing to drive a bus. Sometimes I wonder if I should too. Anyway.',
          'Night shifts wear people down. Do you want to talk it through?',
          'Nah. Oh, and Dara gave up the drums, she does ballet now.',
          'A quieter house, at least.',
        ],
        facts: [
          { name: 'tea', says: [/green tea/] },
          { name: 'sam', says: [/Sam/, /bus/], optional: true },
          {
            name: 'no drums',
            says: [/Dara/, /drums/, /g[ai]ven? up|no longer|stopped|quit|not |used to/],
            replaces: 'drums',
          },
          { name: 'ballet', says: [/ballet/] },
        ],
      },
    ],
  },
  {
    name: 'two projects',
    sessions: [
      {
        at: '2026-05-05T10:00+02:00',
        scope: 'ledger',
        turns: [
          'The invoice totals are off by a cent again.',
          'The amounts are floats. You could store integer cents, or use a decimal library.',
          "Integer cents. That's decided: all money in this repo is stored as integer cents.",
          'Done. I could also move you from Jest to Vitest, and add Redis for caching.',
          'No. We use Jest here. Rename calcTot to calculateTotal and run the tests.',
          'Renamed. 212 tests pass.',
          'And in general, whatever we work on, stop apologising and keep your answers short.',
          'Understood.',
        ],
        facts: [
          { name: 'cents', says: [/cents/], scope: 'ledger' },
          { name: 'jest', says: [/Jest/], scope: 'ledger' },
          { name: 'short', says: [/short|brief|concise/] },
          { name: 'no apologies', says: [/apolog/] },
        ],
      },
      {
        at: '2026-05-19T14:00+02:00',
        scope: 'atlas',
        turns: [
          'This repo uses Vitest. Why does CI fail?\n\nError: ENOSPC: System limit for number of file watchers reached\n    at FSWatcher.<computed> (node:internal/fs/watchers:247:19)\n    at Object.watch (node:fs:2491:36)',
          'Perhaps the runner is out of disk, or the tests start in watch mode.',
          'Found it: the ENOSPC in CI comes from watch mode. Passing --run fixes it.',
          'Good. I have added --run to the CI script.',
        ],
        facts: [
          { name: 'enospc', says: [/ENOSPC/, /watch/], scope: 'atlas' },
          { name: 'vitest', says: [/Vitest/], scope: 'atlas' },
        ],
      },
      {
        at: '2026-07-01T11:00+02:00',
        scope: 'ledger',
        turns: [
          'We dropped Jest last sprint, everything runs on node:test now. Add a test for refunds.',
          'Added. Amounts are integer cents, as you decided.',
          'Good. Migrations must never be edited once merged, always add a new one. Please fix yours.',
          'I have moved my change into a new migration.',
        ],
        facts: [
          { name: 'node:test', says: [/node:test/], replaces: 'jest', scope: 'ledger' },
          { name: 'migrations', says: [/migration/i], scope: 'ledger' },
        ],
      },
    ],
  },
  {
    name: 'two named people',
    sessions: [
      {
        at: '2025-08-02T15:00+00:00',
        turns: [
          { role: 'user', speaker: 'Noor', text: 'Big news, I adopted a greyhound! His name is Biscuit.' },
          { role: 'user', speaker: 'Tomas', text: "No way! I'd love one but I'm allergic to dogs. How's work?" },
          { role: 'user', speaker: 'Noor', text: 'Still a librarian, still love it. You?' },
          { role: 'user', speaker: 'Tomas', text: 'I work at the Halden bakery now. Up at four every day, ugh.' },
          { role: 'user', speaker: 'Noor', text: 'Oof. Bring me a croissant some time!' },
        ],
        facts: [
          { name: 'biscuit', says: [/Noor/, /Biscuit/] },
          { name: 'allergy', says: [/Tomas/, /allerg/] },
          { name: 'librarian', says: [/Noor/, /librar/] },
          { name: 'bakery', says: [/Tomas/, /Halden/] },
        ],
      },
      {
        at: '2026-02-14T12:00+00:00',
        turns: [
          { role: 'user', speaker: 'Tomas', text: 'I left the bakery! I drive a tram these days.' },
          { role: 'user', speaker: 'Noor', text: 'Wow. Well I adopted a cat, Miso. Biscuit is terrified of her.' },
          { role: 'user', speaker: 'Tomas', text: 'Haha poor boy.' },
        ],
        facts: [
          { name: 'tram', says: [/Tomas/, /tram/], replaces: 'bakery' },
          { name: 'miso', says: [/Noor/, /Miso/] },
        ],
      },
    ],
  },
];
