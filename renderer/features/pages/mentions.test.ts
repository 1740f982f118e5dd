import { expect, test } from 'vitest';
import { mentionsIn } from './mentions.ts';

test.each([
  ['Ana Marsh met Ana’s aunt.', ['Ana', 'Ana Marsh'], '[Ana Marsh] met [Ana]’s aunt.'],
  ['Anaïs flew to Ghana.', ['Ana', 'ana'], 'Anaïs flew to Ghana.'],
  ['Writes C++ (and C).', ['C++', '(and'], 'Writes [C++] [(and] C).'],
  ['来週東京へ行く', ['東京'], '来週[東京]へ行く'],
  ['Sam called Jo.', ['Sam', 'Sam', 'Jo'], 'Sam called [Jo].'],
  ['Nobody.', [], 'Nobody.'],
])('in “%s”, only whole names of one page are links', (text, names, linked) => {
  const pages = names.map((name) => ({ name }));
  expect(
    mentionsIn(text, pages)
      .map((part) => (part.page ? `[${part.text}]` : part.text))
      .join(''),
  ).toBe(linked);
});
