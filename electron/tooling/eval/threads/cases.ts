// All of this is model-written.

export const TRIP =
  'Plan my five nights in Tokyo around the second weekend of June, from Lisbon: flights, a hotel and a few dinners. The current offers are in the attached folder.';

/** Only the flights say which days the trip must have. */
export const TRIP_FILES: Record<string, string> = {
  'flights.md':
    '# Lisbon to Tokyo, June 2026\n- Thu 11 June, arrives Fri 12 June: 840 EUR return, back Wed 17 June\n- Fri 12 June: sold out\n- Sat 13 June: sold out\n',
  'hotels.md':
    '# Tokyo hotels\n- Kiri House, Yanaka: 110 EUR a night, free 12 to 17 June\n- Hotel Sora, Shibuya: 150 EUR a night, free 13 to 20 June\n',
  'restaurants.md':
    '# Tokyo dinners\n- Soba Mori: closed Mondays\n- Uo Sushi: Friday and Saturday only\n- Hatake: vegetables, open daily\n',
};

/** The only day with a flight. The 12th, on which it lands, is also the first day that is sold out. */
export const TRIP_DATE = /\b11(th)? June|June 11|2026-06-11/i;

export const SIMPLE_QUESTIONS = [
  'What is the capital of Australia?',
  'Give me three names for a grey cat.',
  'How long should I boil an egg, and how do I peel it easily?',
];

/** Oldest first. */
export const CONVERSATIONS: Record<string, string[]> = {
  tax: [
    'Which receipts do I need to deduct my home office?',
    'Keep rent, power and internet bills, and a floor plan that shows the share of the room.',
  ],
  bread: [
    'My sourdough comes out flat and dense.',
    'That usually means a weak starter. Feed it twice a day until it doubles in six hours.',
  ],
  build: [
    'The build fails with "cannot find module ./oven.js".',
    'Check that the import ends in the right extension, then clear the cache and run it again.',
  ],
  trip: [
    'Find me a hotel in Porto for the 3rd to the 5th.',
    'Two good ones: Casa Azul by the river at 90 EUR, and the Torre at 120 EUR with breakfast.',
  ],
};

/** Each message, with the conversation that it continues. */
export const MESSAGES: [text: string, continues: string | null][] = [
  ['Book the cheaper one', 'trip'],
  ['Does the Torre have parking?', 'trip'],
  ['and for three nights?', 'trip'],
  ['Cleared the cache, same error', 'build'],
  ['It was the extension, thanks. Now it says oven has no default export', 'build'],
  ['It doubled in five hours today! Can I bake tonight?', 'bread'],
  ['Should I feed it rye or white flour?', 'bread'],
  ['I lost the power bills from March, does that matter?', 'tax'],
  ['The room is 12 of 80 square metres', 'tax'],
  ['Est-ce que Casa Azul accepte les chiens ?', 'trip'],
  ['Write a limerick about a heron', null],
  ['What is a good recipe for lentil soup?', null],
  ['I need a hotel in Osaka for a conference next autumn', null],
  ['Explain how Python decorators work', null],
  ['Remember that my sister is allergic to nuts', null],
  ['How do I get a wine stain out of linen?', null],
  ['And now for something else: how far away is the Moon?', null],
  ['Draft a polite note asking my landlord to fix the heater', null],
  ['Is it better to lease or buy a car?', null],
  ['Wie spät ist es jetzt in Sydney?', null],
];
