import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { api } from '#shared/api/index.ts';
import { sqlOn } from '../../../testing/sql.ts';
import { OF_THE_MACHINE, ONLY_READS, STEPS } from './methods.ts';
import { explore, type Move, play, take } from './play.ts';
import { diceOf } from './step.ts';
import { World } from './world.ts';

const SEQUENCES = 4;
const SEED = 11;

const DRIVEN = Object.keys(STEPS).filter((name) => name in api);
const moves = (...steps: (string | Move)[]) => steps.map((step): Move => (typeof step === 'string' ? [step] : step));

test('every method is a step, or only reads, or is about the machine', () => {
  const placed = [...DRIVEN, ...Object.keys(ONLY_READS), ...Object.keys(OF_THE_MACHINE)];
  expect(placed.toSorted()).toEqual(Object.keys(api).toSorted());
});

test('in random sequences nothing is lost, the forgotten is gone, a fact has one version, and undo goes back', async () => {
  await expect(explore(SEQUENCES, SEED)).resolves.toBeUndefined();
});

test('each step gets its method to succeed', async () => {
  const succeeded = new Set<string>();
  const needs = {
    'memory.merge': ['memory.remember'],
    'pages.split': [['memory.remember', 2]],
    'projects.rename': [['memory.remember', 2]],
    'proposals.undoMany': ['memory.remember'],
    'proposals.mergeInto': ['memory.remember'],
    'threads.retry': ['threads.cancel'],
    'chat.reroute': ['chat.ask'],
    'consolidation.choose': ['imports.run'],
    'clients.proposePrune': ['memory.remember'],
  };
  const tour = DRIVEN.flatMap((name) => [
    ...(needs[name] ?? []),
    ...(/^proposals\.(?!undo)/.test(name) ? ['clients.propose'] : []),
    name,
  ]);
  // On a store of its own, since the tour's rename makes the two projects one.
  const merge = moves(['memory.remember', 2], ['memory.remember', 3], 'projects.merge');
  for (const sequence of [moves(...tour), merge]) await play(sequence, (method) => succeeded.add(method));
  expect(DRIVEN.filter((name) => !succeeded.has(name))).toEqual([]);
});

test('a method that is said only to read changes no row and no file', async () => {
  const world = new World(() => undefined);
  onTestFinished(() => world.close());
  const life = moves(
    'chat.ask',
    'attachments.add',
    'imports.run',
    'memory.remember',
    'memory.edit',
    ['memory.remember', 2],
    'dream.run',
    'a day passes',
  );
  for (const move of life) await take(world, move);
  const { ctx, home } = world.rig;
  const [{ id }] = (await world.call('conversations.list', {})).conversations;
  await ctx.workspace.scratch(id).write('plan.md', 'A plan.');
  const state = () => ({
    rows: sqlOn(ctx).number('SELECT total_changes()'),
    files: readdirSync(home, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && !entry.name.endsWith('-shm'))
      .map(({ parentPath, name }) => [name, statSync(join(parentPath, name)).mtimeMs]),
  });
  for (const [name, inputFor] of Object.entries(ONLY_READS)) {
    const before = state();
    await world.rig.dispatch('user', name, inputFor(world, diceOf([])));
    await world.rig.idle();
    expect(state(), name).toEqual(before);
  }
});
