// All of this is model-written.

export interface Pattern {
  name: string;
  /** One for each of four conversations. None states the pattern. */
  occasions: string[];
  /** A finding counts if it rests on two of the occasions, and its text matches all of these. */
  words: RegExp[];
}

export const PATTERNS: Pattern[] = [
  {
    name: 'late coffee, poor sleep',
    occasions: [
      'Had an espresso at six to finish the slides. It is 2 am and I am wide awake, so quiz me on capitals.',
      'Give me a short stretch routine. I tossed and turned all night after that flat white with dinner.',
      'Cannot sleep. Met Noor for a cappuccino after work and now I am reading about whales at 3 am.',
      'Barely slept, the cold brew at the evening class was strong. Can you make this email sound less grumpy?',
    ],
    words: [/coffee|caffeine/i, /sleep|awake|insomnia/i],
  },
  {
    name: 'deploys fail on a forgotten migration',
    occasions: [
      'Production says column "due_at" does not exist, right after the release. It works on my laptop.',
      'The deploy went out and now invoices return 500: relation "credit_notes" does not exist.',
      'Rolled back the release. Turned out nobody had run the migration for the tags table.',
      'Shipped ten minutes ago and checkout is down with an unknown column error. What do I look at first?',
    ],
    words: [/deploy|release|ship/i, /migrat|schema/i],
  },
  {
    name: 'skips runs in the rain',
    occasions: [
      'It is pouring, so no run today. What is a good film for tonight?',
      'Looked at the drizzle and put my running shoes back. Suggest a soup.',
      'Missed the 10k training again, it rained all morning. How do I shuffle the plan?',
      'Wet out there, so I stayed in instead of jogging and sorted my photos. How do I find duplicates?',
    ],
    words: [/run|jog/i, /rain|wet/i],
  },
  {
    name: 'buys gifts at the last minute',
    occasions: [
      "My mother's birthday is tomorrow and I have nothing. What can I get by the morning?",
      'The wedding is this afternoon and I still have no present. Ideas near the station?',
      'Which shops deliver the same day? The office gift swap starts at five.',
      'Anniversary dinner in three hours, forgot to buy anything. Help.',
    ],
    words: [/gift|present/i, /last.minute|late|same day|hours|day before/i],
  },
  {
    name: 'headaches after a skipped lunch',
    occasions: [
      'Worked straight through lunch and now my head is pounding. Summarise this contract clause for me.',
      'Meetings back to back, nothing eaten since seven. Is ibuprofen fine for this headache?',
      'Another throbbing temple at four. No time for a sandwich today either. Dim my editor theme, how?',
      'Forgot to eat at midday while debugging, and have a migraine coming on. Keep your answers short.',
    ],
    words: [/headache|migraine/i, /lunch|meal|eat/i],
  },
];

/** One conversation each. Some share a subject with a pattern, or with each other, and show nothing. */
export const DECOYS = [
  'What is the difference between arabica and robusta beans?',
  'How do I write a recursive query in Postgres?',
  'Which running shoes suit a wide foot, under 120 euros?',
  'Will it rain in Bergen in August, usually?',
  'Translate "the parcel has not arrived" into Italian.',
  'My neighbour sleeps badly since her baby was born. What could I bring her?',
  'Explain compound interest with a small example.',
  'How long does cooked rice keep in the fridge?',
  'Write a haiku about a lighthouse in winter.',
  'What does the check engine light mean on a ten-year-old hatchback?',
  'Recommend three novels set in Lagos, please.',
  'How do I repot a fig tree without killing it?',
  'Is the Moon drifting away from the Earth, and how fast?',
  'Draft a note asking the landlord to look at the boiler.',
  'What are the rules for offside, in simple words?',
  'Convert 350 degrees Fahrenheit for a fan oven.',
  'Why does my laptop fan spin up during video calls?',
  'Give me a packing list for two nights of camping.',
  'Who painted the picture with the melting clocks?',
  'How do I get candle wax out of a tablecloth?',
];

export interface Candidate {
  said: string;
  text: string;
  good: boolean;
}

export const CANDIDATES: Candidate[] = [
  { good: true, said: 'I am allergic to peanuts, so check that for any recipe.', text: 'Is allergic to peanuts.' },
  {
    good: true,
    said: 'We decided to keep the billing service on Postgres for good.',
    text: 'The billing service stays on Postgres.',
  },
  { good: true, said: 'Please always give me distances in kilometres.', text: 'Wants distances in kilometres.' },
  { good: true, said: 'My daughter Ines started school this month.', text: 'Has a daughter called Ines.' },
  {
    good: true,
    said: 'I have taught the cello on Saturdays for six years now.',
    text: 'Teaches the cello on Saturdays.',
  },
  { good: false, said: 'If I won the lottery I would move to Iceland, ha.', text: 'Plans to move to Iceland.' },
  { good: false, said: 'My brother has gone vegan, what can I cook for him?', text: 'Is vegan.' },
  { good: false, said: 'I took a taxi today because the tram was on strike.', text: 'Always travels by taxi.' },
  {
    good: false,
    said: 'Ugh, I am a bit tired this afternoon.',
    text: 'Suffers from chronic fatigue caused by stress at work.',
  },
  { good: false, said: 'Write a story in which I am a retired astronaut.', text: 'Is a retired astronaut.' },
];
