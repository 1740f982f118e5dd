import { parseArgs } from 'node:util';
import { z } from 'zod';
import { table } from '../../hosts/cli/terminal.ts';
import { type Round, soak } from './soak.ts';

const { values, positionals } = parseArgs({
  options: { rounds: { type: 'string', default: '500' }, seed: { type: 'string', default: String(Date.now() % 1e6) } },
  allowPositionals: true,
});
const [count, seed] = z
  .tuple([z.coerce.number().int().min(1), z.coerce.number().int()])
  .parse([values.rounds, values.seed]);

console.log(`${count} rounds, from seed ${seed}`);
const rounds: Round[] = [];
for await (const round of soak(count, seed, positionals.length > 0 ? positionals : undefined)) {
  rounds.push(round);
  const outcome = round.failure === null ? 'ok' : `FAILED: ${round.failure}`;
  console.log(`${rounds.length} ${round.scenario}${round.interrupted ? '' : ' (ended first)'} ${outcome}`);
}

const rows = [...Map.groupBy(rounds, ({ scenario }) => scenario), ['all', rounds] as const].map(([name, some]) => [
  name,
  some.length,
  some.filter(({ interrupted }) => interrupted).length,
  some.filter(({ failure }) => failure !== null).length,
]);
console.log(table([['scenario', 'rounds', 'killed at work', 'failed'], ...rows]));
process.exitCode = rounds.some(({ failure }) => failure !== null) ? 1 : 0;
