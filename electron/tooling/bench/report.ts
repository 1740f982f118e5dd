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

export function against(target: string, met: boolean): string {
  return `(target ${target}: ${met ? 'met' : 'MISSED'})`;
}
