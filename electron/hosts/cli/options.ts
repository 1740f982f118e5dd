import { InvalidArgumentError } from 'commander';
import { readNumber } from '#shared/numbers.ts';

export function wholeNumber(text: string): number {
  const reading = readNumber(text, { whole: true });
  if ('problem' in reading || !Number.isInteger(reading.value) || reading.value < 0)
    throw new InvalidArgumentError('It must be a whole number.');
  return reading.value;
}

/** For a flag that can be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
