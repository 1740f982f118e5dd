import { rmSync } from 'node:fs';
import { onTestFinished } from 'vitest';
import { openRig, type Rig, type RigOptions } from './rig.ts';

/** A rig that is closed, and whose folder is removed, when the test ends. */
export function testEngine(options: RigOptions = {}): Rig {
  const rig = openRig(options);
  onTestFinished(async () => {
    await rig.close();
    if (options.home === undefined) rmSync(rig.home, { recursive: true, force: true });
  });
  return rig;
}
