import { availableParallelism } from 'node:os';
import { getLlama, getLlamaGpuTypes, LlamaLogLevel, type Llama } from 'node-llama-cpp';
import type { Backend } from '#shared/api/models.ts';
import { ReverieError } from '#shared/errors.ts';
import type { Startup } from '../protocol.ts';

/** Apple silicon has one build, for Metal. With no layers on the GPU it is the CPU backend too. */
const CPU_BUILD = process.platform === 'darwin' && process.arch === 'arm64' ? 'metal' : false;

export interface Backends {
  /** Runs `attempt` on each backend in turn until it succeeds. If none does, throws what the CPU threw. */
  firstWorking<T>(attempt: (llama: Llama, backend: Backend) => Promise<T>): Promise<T>;
}

export function createBackends(
  { backends, avoid, threads }: Omit<Startup, 'idleMs'>,
  announce: (backend: Backend) => Promise<void>,
  start: typeof startLlama = startLlama,
): Backends {
  const started = new Map<Backend, Promise<Llama>>();
  async function tryOn<T>(backend: Backend, attempt: (llama: Llama, backend: Backend) => Promise<T>): Promise<T> {
    await announce(backend);
    const llama = started.get(backend) ?? start(backend, threads);
    started.set(backend, llama);
    return attempt(await llama, backend);
  }
  return {
    async firstWorking(attempt) {
      const offered = backends ?? (await getLlamaGpuTypes('supported')).filter((type) => type !== false);
      for (const gpu of offered.filter((backend) => backend !== 'cpu' && !avoid.includes(backend))) {
        try {
          return await tryOn(gpu, attempt);
        } catch (error) {
          console.error(`Falling back from ${gpu}:`, error);
        }
      }
      return tryOn('cpu', attempt);
    },
  };
}

async function startLlama(backend: Backend, threads = Infinity): Promise<Llama> {
  try {
    const llama = await getLlama({
      gpu: backend === 'cpu' ? CPU_BUILD : backend,
      build: 'never',
      progressLogs: false,
      logLevel: LlamaLogLevel.error,
    });
    // llama.cpp's threads spin while they wait, so one more than there are cores is a hundred times slower.
    llama.maxThreads = Math.max(1, Math.min(llama.cpuMathCores, availableParallelism(), threads));
    return llama;
  } catch (cause) {
    throw doesNotStart(backend, process, cause);
  }
}

export function doesNotStart(
  backend: Backend,
  { platform, arch }: Pick<NodeJS.Process, 'platform' | 'arch'>,
  cause?: unknown,
): ReverieError {
  // node-llama-cpp reports every failure of the system's loader as a missing binary, so the usual cause is named.
  const needs: Partial<Record<NodeJS.Platform, string>> = {
    win32: `the Microsoft Visual C++ Redistributable (${arch}), from https://aka.ms/vs/17/release/vc_redist.${arch}.exe`,
    linux: 'glibc 2.34 and a libstdc++ with GLIBCXX_3.4.30, as in Ubuntu 22.04, Debian 12 or RHEL 10',
    darwin: 'macOS 14 or later',
  };
  return new ReverieError(
    'unavailable',
    `llama.cpp does not start on this machine (${platform} ${arch}, ${backend}). It needs ${needs[platform] ?? 'Linux, macOS or Windows'}. If you have that, reinstall Reverie. Recall by words works without it.`,
    { cause },
  );
}
