import { InvalidArgumentError } from 'commander';
import { readNumber } from '#shared/numbers.ts';

export function wholeNumber(text: string): number {
  const reading = readNumber(text, { whole: true });
  if ('problem' in reading || !Number.isInteger(reading.value) || reading.value < 0)
    throw new InvalidArgumentError('It must be a whole number.');
  return reading.value;
}
