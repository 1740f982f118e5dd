import { rmSync } from 'node:fs';
import { fromFailure } from '#shared/errors.ts';
import { openRig, type Rig, type RigOptions } from '../../testing/rig.ts';

/** Runs a trial on a store of its own, in which nothing is extracted and no dream starts by itself. */
export async function inFreshStore<Result>(options: RigOptions, trial: (rig: Rig) => Promise<Result>): Promise<Result> {
  const rig = openRig({ settings: { capture: 'manual', dailyBudget: 20 }, ...options });
  try {
    return await trial(rig);
  } finally {
    await rig.close();
    rmSync(rig.home, { recursive: true, force: true });
  }
}

export async function consolidateAll(rig: Rig): Promise<void> {
  const [failure] = (await rig.call('consolidation.run', {})).failures;
  if (failure) throw fromFailure(failure);
}
