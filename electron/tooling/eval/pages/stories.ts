// Model-written and model-labelled. Everybody in them is invented.

/** A page that a story should leave. */
export interface Wanted {
  label: string;
  /** One of the page's names. */
  called: RegExp;
  /** For a person: what is said of them and of nobody else. It tells namesakes apart, and shows two on one page. */
  own?: RegExp;
  /** It is a fair page, but a picky extractor could leave it out. */
  optional?: boolean;
}

export interface PagesStory {
  name: string;
  /** A week apart. The user speaks first. */
  conversations: { scope?: string; turns: string[] }[];
  pages: Wanted[];
}

export const STORIES: readonly PagesStory[] = [
  {
    name: 'One person under three names',
    conversations: [
      {
        turns: [
          'Hey! My landlady, Ottoline Marsh, wants the rent by the third of each month. Draft me a reminder.',
          'Here is one: "Rent is due on the third."',
          'Thanks. I live in Whitby, by the way, and I work nights at Harbourside Clinic.',
        ],
      },
      {
        turns: [
          'Ottoline is hard of hearing, so I always text her rather than call. How do I word a note about the boiler?',
          'Say what is wrong, and since when.',
        ],
      },
      {
        turns: [
          'My landlady keeps bees in the yard. Is it safe to hang washing near hives? I read that Albert Einstein said something about bees.',
          'It is, if you keep out of their flight path. The Einstein quotation is made up.',
          'Good. Also I have taken up the cello, with a lesson every Thursday.',
        ],
      },
    ],
    pages: [
      { label: 'Ottoline Marsh', called: /ottoline/i, own: /rent|hearing|bees/i },
      { label: 'Whitby', called: /whitby/i },
      { label: 'Harbourside Clinic', called: /harbourside/i },
      { label: 'the cello', called: /cello/i },
    ],
  },
  {
    name: 'Three people under one name',
    conversations: [
      { turns: ['My brother Sam is coeliac. What can I cook when he visits?', 'Risotto, or a curry with rice.'] },
      { turns: ['My manager Sam wants a status report every Monday. Give me a template.', 'Done, doing, blocked.'] },
      {
        turns: [
          'Sam from work is colour-blind, so my charts for him need patterns. And my brother has started teaching the violin.',
          'Hatching and direct labels work well.',
          'Confusingly, our plumber is Sam Whitlock. He only takes cash.',
        ],
      },
    ],
    pages: [
      { label: 'Sam, the brother', called: /\bsam\b/i, own: /coeliac|violin/i },
      { label: 'Sam, the manager', called: /\bsam\b/i, own: /status report|colou?r.blind/i },
      { label: 'Sam Whitlock', called: /\bsam\b/i, own: /plumber|cash/i },
    ],
  },
  {
    name: 'Work, with much that is only mentioned',
    conversations: [
      {
        scope: 'tidewatch',
        turns: [
          'For Tidewatch we decided to keep all times in UTC. Why does Python give me "TypeError: naive datetime" here?',
          'One of the two values has no time zone.',
          'Right. Priya Raman reviews every schema change, so I will run it past her.',
        ],
      },
      {
        scope: 'tidewatch',
        turns: [
          'Our only customer, Norhavn Ferries, needs the forecasts by 05:00 each day. Priya is on leave until next March, so Tomas Berg approves the releases now.',
          'Then run the job at 03:00, to leave time for a retry.',
        ],
      },
      {
        turns: [
          'Quick quiz: was Napoleon born in Corsica? And what is the capital of Mongolia?',
          'Yes, and Ulaanbaatar.',
          'Cheers. Wow, I knew neither.',
        ],
      },
    ],
    pages: [
      { label: 'Tidewatch', called: /tidewatch/i },
      { label: 'Priya Raman', called: /priya/i, own: /schema/i },
      { label: 'Tomas Berg', called: /tomas/i, own: /releases/i },
      { label: 'Norhavn Ferries', called: /norhavn/i },
    ],
  },
  {
    name: 'A household, in German',
    conversations: [
      {
        turns: [
          'Hallo! Meine Tochter Johanna ist sieben und hat eine Nussallergie. Was backe ich für ihren Geburtstag?',
          'Einen Zitronenkuchen, ganz ohne Nüsse.',
        ],
      },
      {
        turns: [
          'Unser Hund Keks bekommt jeden Morgen eine Herztablette. Wie verstecke ich sie im Futter?',
          'In etwas Leberwurst.',
          'Danke. Johanna, wir nennen sie Hanni, spielt jetzt Handball beim TSV Eschbach.',
        ],
      },
      {
        turns: [
          'Meine Kollegin Johanna Reiter vertritt mich immer freitags. Wir wohnen übrigens in Freiburg. Schreib ihr eine kurze Übergabe.',
          'Gern. Was ist offen?',
        ],
      },
    ],
    pages: [
      { label: 'Johanna, the daughter', called: /johanna|hanni/i, own: /nuss|handball|sieben/i },
      { label: 'Johanna Reiter', called: /johanna/i, own: /vertritt/i },
      { label: 'Keks', called: /keks/i },
      { label: 'Freiburg', called: /freiburg/i },
      { label: 'TSV Eschbach', called: /eschbach/i, optional: true },
      { label: 'handball', called: /handball/i, optional: true },
    ],
  },
];
