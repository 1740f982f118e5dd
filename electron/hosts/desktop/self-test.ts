import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { openSettingsFile } from '../../adapters/settings-file/index.ts';
import { locate } from '../wiring/paths.ts';
import { openDesktop } from './open.ts';

/** Its value is the file for the result: a Windows app has no standard output to rely on. */
export const SELF_TEST_SWITCH = '--self-test=';

const ENDS_WITHIN_MS = 300_000;

const Step = z.object({ name: z.string(), state: z.enum(['ok', 'skipped', 'failed']), detail: z.string() });
export type SelfTestStep = z.infer<typeof Step>;

/** Runs the app on an empty store, with the user's embedding model. So it changes nothing, and works beside an open app. */
export async function selfTest(
  env: NodeJS.ProcessEnv,
  { say, signal }: { say: (line: string) => void; signal: AbortSignal },
): Promise<SelfTestStep[]> {
  const own = locate(env);
  const { embeddingModel } = openSettingsFile(own.configFile).get();
  const home = mkdtempSync(join(tmpdir(), 'reverie-self-test-'));
  try {
    const scratch = { ...env, REVERIE_HOME: home, REVERIE_MEMORY_DB: '', REVERIE_MODELS: own.modelsFolder };
    openSettingsFile(locate(scratch).configFile).set({ embeddingModel, brain: 'none', shortcut: '', welcomed: true });
    const result = join(home, 'result.json');
    const obstacle = await openDesktop(scratch, {
      switches: [SELF_TEST_SWITCH + result],
      say,
      signal: AbortSignal.any([signal, AbortSignal.timeout(ENDS_WITHIN_MS)]),
    });
    if (existsSync(result)) return z.array(Step).parse(JSON.parse(readFileSync(result, 'utf8')));
    return [{ name: 'start', state: 'failed', detail: `${obstacle ?? 'The app ended without a result'}.` }];
  } finally {
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}
