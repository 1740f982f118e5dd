import { expect, test } from 'vitest';
import { readTyped } from './typed.ts';

test('what is typed becomes a change, and an empty optional number becomes none', () => {
  expect(readTyped('dailyBudget', ' 2.50 ', 'number')).toEqual({ changes: { dailyBudget: 2.5 } });
  expect(readTyped('dailyBudget', '0,5', 'number')).toEqual({ changes: { dailyBudget: 0.5 } });
  expect(readTyped('serverContextTokens', '8,000', 'number')).toEqual({ changes: { serverContextTokens: 8000 } });
  expect(readTyped('serverContextTokens', '', 'number')).toEqual({ changes: { serverContextTokens: null } });
});

test.each([
  ['dailyBudget', '', 'number', 'Use a number.'],
  ['dailyBudget', 'lots', 'number', 'Use a number.'],
  ['dailyBudget', '1,000', 'number', '1,000 could be 1000 or 1. Write one of those.'],
  ['dailyBudget', '-1', 'number', 'Use at least 0.'],
  ['dreamThreshold', '0', 'number', 'Use more than 0.'],
  ['maxThreads', '2.5', 'number', 'Use a whole number.'],
  ['maxThreads', '201', 'number', 'Use 200 at most.'],
  ['chatModel', ' ', 'text', 'This cannot be empty.'],
  ['baseUrl', 'localhost:8080', 'text', 'Use a full address, such as http://127.0.0.1:8080.'],
] as const)('%s refuses "%s" in plain words', (key, text, as, problem) => {
  expect(readTyped(key, text, as)).toEqual({ problem });
});
