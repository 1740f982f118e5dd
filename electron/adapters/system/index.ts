import { setTimeout } from 'node:timers/promises';
import type { Clock } from '../../engine/ports/machine.ts';
import { systemZone } from './zone.ts';

export const systemClock: Clock = {
  now: () => Date.now(),
  zone: () => systemZone(),
  sleep: (ms, signal) => setTimeout(ms, undefined, { signal }),
};

/** The code of a failed system call, such as `ENOENT`. */
export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return true;
  } catch (error) {
    return systemCode(error) === 'EPERM';
  }
}
