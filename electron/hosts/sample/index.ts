import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { openSettingsFile } from '../../adapters/settings-file/index.ts';
import { createEngine } from '../../engine/index.ts';
import { locate } from '../wiring/paths.ts';
import { localPorts } from '../wiring/ports.ts';
import { markUntouched, wantsRebuilding } from './freshness.ts';
import { playStory } from './play.ts';
import { readStory } from './story.ts';

export { noticingUse } from './freshness.ts';

/** In a folder of its own that is moved into place when whole, so that a kill leaves no half of it. */
async function build(folder: string): Promise<void> {
  const unfinished = mkdtempSync(`${folder}-`);
  const now = Date.now();
  try {
    await playStory(readStory(), now, (played) =>
      // Some thousands of small commits would each wait for the disk.
      createEngine({ ...localPorts(locate({ REVERIE_HOME: unfinished }), 'short'), ...played }, [], {
        disposable: true,
      }),
    );
    markUntouched(unfinished, now);
    rmSync(folder, { recursive: true, force: true });
    renameSync(unfinished, folder);
  } finally {
    rmSync(unfinished, { recursive: true, force: true });
  }
}

/** Makes the sample's store if it needs making, and gives it the user's models and look. Nothing in it starts spending by itself. */
export async function prepareSample(env: NodeJS.ProcessEnv): Promise<void> {
  const [own, sample] = [locate(env), locate(env, true)];
  mkdirSync(own.home, { recursive: true, mode: 0o700 });
  if (!existsSync(sample.storeFile) || wantsRebuilding(sample.storeFile, Date.now()))
    await build(dirname(sample.storeFile));
  openSettingsFile(sample.configFile).set({
    ...openSettingsFile(own.configFile).get(),
    capture: 'manual',
    review: 'assisted',
    dailyBrief: false,
    welcomed: true,
  });
}
