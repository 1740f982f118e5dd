import { z } from 'zod';
import { BACKENDS, type Backend, type Hardware } from '#shared/api/models.ts';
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
  const supervisor = new ModelSupervisor(limitsIn(env));
  let measured: Promise<Hardware> | undefined;
  const hardware = (): Promise<Hardware> =>
    (measured ??= detectHardware(supervisor).catch((error: unknown) => {
      measured = undefined;
      throw error;
    }));
  return { hub: hubFromEnv(env), folder, supervisor, hardware };
}

function limitsIn({ REVERIE_BACKEND, REVERIE_THREADS }: NodeJS.ProcessEnv): { backends?: Backend[]; threads?: number } {
  const backend = z.enum(BACKENDS).safeParse(REVERIE_BACKEND?.toLowerCase()).data;
  const threads = z.int().positive().safeParse(Number(REVERIE_THREADS)).data;
  if (REVERIE_BACKEND && !backend) throw badVariable('REVERIE_BACKEND', `one of ${BACKENDS.join(', ')}`);
  if (REVERIE_THREADS && !threads) throw badVariable('REVERIE_THREADS', 'a whole number from 1 up');
  return { backends: backend && [backend], threads };
}

function badVariable(name: string, wanted: string): ReverieError {
  return new ReverieError('bad-config', `${name} must be ${wanted}. Correct it, or unset it.`);
}
