import { expect, test } from 'vitest';
import { pairsOf, wordsOf } from './typed.ts';

test('a command line is split as it was meant', () => {
  expect(wordsOf(String.raw`  npx -y "My Notes" --root='a b' C:\Users\ana `)).toEqual([
    'npx',
    '-y',
    'My Notes',
    '--root=a b',
    String.raw`C:\Users\ana`,
  ]);
});

test('variables and headers are read as people copy them, and a line that is neither is named', () => {
  expect(pairsOf('export KEY="a=b"\r\n\r\n# old\r\nAuthorization: Bearer x:y ')).toEqual({
    KEY: 'a=b',
    Authorization: 'Bearer x:y',
  });
  expect(pairsOf('A=1\njust a key')).toBe(2);
});
