import type { Page } from '@playwright/test';

/** With the processor time of the window's main thread, which other work on the machine changes far less. */
export async function runInPage<Result>(page: Page, script: string): Promise<[Result, number]> {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const result = await page.evaluate<Result>(script);
  const { metrics } = await session.send('Performance.getMetrics');
  await session.detach();
  return [result, (metrics.find(({ name }) => name === 'TaskDuration')?.value ?? NaN) * 1000];
}
