import { expect, test } from 'vitest';
import { usesOnlyEnglish } from './language.ts';

const ENGLISH = [
  'Could you help me write a letter to my landlord about the broken heating?',
  'Why does `const [state, setState] = useState(0)` not update inside this effect?',
  '2026-01-05 12:00:00, 2026-01-06 13:30:00, 2026-01-07 09:15:00, 2026-01-08 10:45:00',
  'Danke!',
];

test.each([
  ['en-GB', true],
  ['und', true],
  ['de-DE', false],
  ['ja', false],
])('with no history, the locale %s decides', async (locale, english) => {
  expect(await usesOnlyEnglish(locale, [])).toBe(english);
});

test('code, figures and a foreign word leave a history English', async () => {
  expect(await usesOnlyEnglish('en-US', ENGLISH)).toBe(true);
});

test.each([
  'Kannst du mir helfen, diesen React Hook zu debuggen? Der State wird nicht aktualisiert.',
  '¿Puedes ayudarme a escribir un correo a mi casero sobre la calefacción rota?',
  '来週の会議の資料を作るのを手伝ってください。',
])('on an English system, a history that is partly "%s" is not English', async (message) => {
  expect(await usesOnlyEnglish('en-US', [...ENGLISH, message])).toBe(false);
});
