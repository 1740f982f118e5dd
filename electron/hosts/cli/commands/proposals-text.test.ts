import { expect, test } from 'vitest';
import { splitParts } from './proposals-text.ts';

test('a line of dashes splits an edit wherever it stands, whatever the editor’s line ends', () => {
  expect(splitParts('---\r\nOne --- whole.\r\n--- \r\nTwo.\n---')).toEqual(['One --- whole.', 'Two.']);
});
