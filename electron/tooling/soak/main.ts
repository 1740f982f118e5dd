// Random sequences of every method against a plain model, then real processes killed at work, then the slow checks.
//   npm run soak -- --sequences 200 --rounds 0 --seed 7 --no-slow
//   npm run soak -- --sequences 0 --rounds 40 chat dreams      only kills, in some scenarios
//   npm run soak -- --replay '[[["chat.stop",0,0,0]]]'         a counterexample, as it was printed
// The models are scripted, and a sequence has one process, whose steps never overlap. A kill is no power cut: for that
// the store relies on SQLite's `synchronous = FULL`.
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { table } from '../../hosts/cli/terminal.ts';
import { SLOW } from '../checks/slow-steps.ts';
import { runStep } from '../checks/steps.ts';
import { explore, play } from './sequences/play.ts';
import { type Round, soak } from './soak.ts';

const SEQUENCES_A_LINE = 50;

const { values, positionals } = parseArgs({
  options: {
    sequences: { type: 'string', default: '10000' },
    rounds: { type: 'string', default: '2000' },
    seed: { type: 'string', default: String(Date.now() % 1e6) },
    replay: { type: 'string' },
    slow: { type: 'boolean', default: true },
  },
  allowPositionals: true,
  allowNegative: true,
});
const Count = z.coerce.number().int().min(0);
const options = z.object({ sequences: Count, rounds: Count, seed: z.coerce.number().int() }).parse(values);
/** As fast-check prints it. */
const Counterexample = z.tuple([z.array(z.tuple([z.string()], Count))]);

async function sequencesPass(count: number, seed: number): Promise<boolean> {
  try {
    for (let done = 0; done < count; done += SEQUENCES_A_LINE) {
      const batch = Math.min(SEQUENCES_A_LINE, count - done);
      await explore(batch, seed + done);
      console.log(`${done + batch} sequences ok`);
    }
    return true;
  } catch (error) {
    console.log(error, '\nGive the counterexample to --replay to play it again.');
    return false;
  }
}

async function killsPass(count: number, seed: number): Promise<boolean> {
  if (count === 0) return true;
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
  return rounds.every(({ failure }) => failure === null);
}

if (values.replay === undefined) {
  const { sequences, rounds, seed } = options;
  console.log(`${sequences} sequences and ${rounds} kills, from seed ${seed}`);
  const passed = [await sequencesPass(sequences, seed), await killsPass(rounds, seed)];
  if (values.slow) for (const step of SLOW) passed.push(await runStep(step, 'live'));
  process.exitCode = passed.every(Boolean) ? 0 : 1;
} else {
  const [moves] = Counterexample.parse(JSON.parse(values.replay));
  await play(moves);
  console.log('That sequence passes.');
}
