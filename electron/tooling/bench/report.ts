import { seededRandom } from '../../engine/kernel/index.ts';

const RESAMPLES = 1000;

/** With `REVERIE_BENCH_CLOCK=cpu`, time spent waiting for a core is left out, for measuring on a busy machine. */
export function nowMs(): number {
  if (process.env.REVERIE_BENCH_CLOCK !== 'cpu') return performance.now();
  const { user, system } = process.threadCpuUsage();
  return (user + system) / 1000;
}

export async function timeOf(work: () => unknown): Promise<number> {
  const startedAt = nowMs();
  await work();
  return nowMs() - startedAt;
}

export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))] ?? NaN;
}

export function median(values: readonly number[]): number {
  return percentile(values, 0.5);
}

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** A mean with its 95% bootstrap interval. Of several groups, it is the mean of their means. */
export function withInterval(...groups: (readonly number[])[]): string {
  const random = seededRandom(1);
  const resampled = (values: readonly number[]): number =>
    mean(values.map(() => values[Math.floor(random() * values.length)] ?? 0));
  const means = Array.from({ length: RESAMPLES }, () => mean(groups.map(resampled)));
  const [low, high] = [0.025, 0.975].map((share) => percentile(means, share).toFixed(3));
  return `${mean(groups.map(mean)).toFixed(3)} (${low ?? ''} to ${high ?? ''})`;
}

export function against(target: string, met: boolean): string {
  return `(target ${target}: ${met ? 'met' : 'MISSED'})`;
}
