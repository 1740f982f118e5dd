import type { MethodName } from '#shared/api/index.ts';
import type { World } from './world.ts';

/** A step that has nothing to act on is left out. */
export class NothingToActOn extends Error {}

/** A step's choices, made by place and not by id, so that a sequence means the same on any store. */
export interface Dice {
  /** One of the first few. */
  of<Item>(items: readonly Item[]): Item;
  /** One of the last few, so that steps meet on the same things. */
  recent<Item>(items: readonly Item[]): Item;
}

export interface Step {
  /** How often it is drawn; 1 if not given. */
  weight?: number;
  /** Makes its calls, and tells the model what they promise. */
  run(world: World, dice: Dice): Promise<unknown>;
}

/** Named for a method, or in plain words for what happens to the app. */
export type Steps = Partial<Record<MethodName | `${string} ${string}`, Step>>;

export function diceOf(rolls: readonly number[]): Dice {
  let thrown = 0;
  function of<Item>(items: readonly Item[]): Item {
    const chosen = (rolls[thrown++ % rolls.length] ?? 0) % items.length;
    for (const item of items.slice(chosen)) return item;
    throw new NothingToActOn();
  }
  return { of, recent: (items) => of(items.toReversed()) };
}

export const PROJECTS = ['orchard', 'harbour'];
