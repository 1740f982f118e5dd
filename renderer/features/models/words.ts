import type { ModelCard } from '#shared/api/providers.ts';

const dollars = (usd: number): string =>
  `$${usd.toLocaleString('en-US', { minimumFractionDigits: usd % 1 === 0 ? 0 : 2, maximumFractionDigits: 3 })}`;

export const inAList = (names: readonly string[]): string => new Intl.ListFormat('en-GB').format(names);

export function describePrice({ usdPerMillion: price }: ModelCard): string {
  if (!price) return 'Price unknown';
  return price.input + price.output === 0
    ? 'Free'
    : `${dollars(price.input)} in, ${dollars(price.output)} out a million tokens`;
}
