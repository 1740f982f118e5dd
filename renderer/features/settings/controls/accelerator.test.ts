import { expect, test } from 'vitest';
import { acceleratorOf } from './accelerator.ts';

const bare = { ctrlKey: false, metaKey: false, altKey: false, shiftKey: false };

test('the main modifier of each system is written so that it works on the others', () => {
  expect(acceleratorOf({ ...bare, code: 'KeyR', metaKey: true, altKey: true }, true)).toBe('CommandOrControl+Alt+R');
  expect(acceleratorOf({ ...bare, code: 'Digit1', ctrlKey: true }, false)).toBe('CommandOrControl+1');
  expect(acceleratorOf({ ...bare, code: 'ArrowUp', ctrlKey: true }, true)).toBe('Control+Up');
  expect(acceleratorOf({ ...bare, code: 'Space', metaKey: true }, false)).toBe('Super+Space');
});

test('a key that typing needs, or a modifier alone, is no shortcut', () => {
  expect(acceleratorOf({ ...bare, code: 'KeyR', shiftKey: true }, false)).toBeNull();
  expect(acceleratorOf({ ...bare, code: 'ControlLeft', ctrlKey: true }, false)).toBeNull();
});
