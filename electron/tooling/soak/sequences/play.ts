import { deepStrictEqual } from 'node:assert';
import * as fc from 'fast-check';
import { hasCode } from '#shared/errors.ts';
import { STEPS } from './methods.ts';
import { diceOf, NothingToActOn, type Step } from './step.ts';
import { World } from './world.ts';

/** A step's name, and its choices. */
export type Move = [name: string, ...rolls: number[]];

const STEP_NAMED = new Map<string, Step | undefined>(Object.entries(STEPS));
const MOST_MOVES = 60;

const weighted = [...STEP_NAMED].flatMap(([name, step]) => Array<string>(step?.weight ?? 1).fill(name));
const roll = fc.nat(3);
/** A failing sequence shrinks only by losing moves, since each try costs a store. */
const move: fc.Arbitrary<Move> = fc.noShrink(fc.tuple(fc.constantFrom(...weighted), roll, roll, roll));

/** Takes one step, and checks the invariants. */
export async function take(world: World, [name, ...rolls]: Move): Promise<void> {
  const step = STEP_NAMED.get(name);
  if (!step) throw new Error(`There is no step "${name}".`);
  try {
    await step.run(world, diceOf(rolls));
  } catch (error) {
    if (error instanceof NothingToActOn) return;
    if (!hasCode(error, 'conflict', 'invalid-input', 'not-found')) throw error;
    deepStrictEqual(world.look(), world.view, `It was refused, and yet changed the store: ${error.message}`);
  }
  await world.rig.idle();
  world.owe('message', ...world.brain.shown.splice(0));
  world.check();
}

export async function play(
  moves: readonly Move[],
  succeeded: (method: string) => void = () => undefined,
): Promise<void> {
  const world = new World(succeeded);
  try {
    for (const one of moves) await take(world, one);
    world.checkSound();
  } finally {
    await world.close();
  }
}

/** Plays random sequences, each on a new store. It rejects with the shortest that it finds to fail. */
export function explore(sequences: number, seed: number): Promise<void> {
  const moves = fc.noBias(fc.array(move, { maxLength: MOST_MOVES, size: 'max' }));
  return fc.assert(
    fc.property(moves, (some) => play(some)),
    { numRuns: sequences, seed },
  );
}
