import { z } from 'zod';
import { BACKENDS, type Hardware } from '#shared/api/models.ts';
import { ReverieError } from '#shared/errors.ts';
import { hubFromEnv, type Hub } from '../../adapters/hub/index.ts';
import { detectHardware, ModelSupervisor } from '../../adapters/llama/index.ts';

/** What it takes to fetch and run local models on this machine. */
export interface Workshop {
  hub: Hub;
  folder: string;
  supervisor: ModelSupervisor;
  /** Measured at the first call that succeeds. */
  hardware(): Promise<Hardware>;
}

export function openWorkshop(env: NodeJS.ProcessEnv, folder: string): Workshop {
  const supervisor = new ModelSupervisor({ backends: backendsNamed(env.REVERIE_BACKEND) });
  let measured: Promise<Hardware> | undefined;
  const hardware = (): Promise<Hardware> =>
    (measured ??= detectHardware(supervisor).catch((error: unknown) => {
      measured = undefined;
      throw error;
    }));
  return { hub: hubFromEnv(env), folder, supervisor, hardware };
}

function backendsNamed(name = ''): Hardware['backend'][] | undefined {
  if (name === '') return undefined;
  const { data: backend } = z.enum(BACKENDS).safeParse(name.trim().toLowerCase());
  if (backend) return [backend];
  throw new ReverieError(
    'bad-config',
    `REVERIE_BACKEND must be one of ${BACKENDS.join(', ')}. Correct it, or unset it.`,
  );
}
