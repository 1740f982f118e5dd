import { test as base, expect } from '@playwright/test';
import { type App, type AppOptions, launchApp } from './app.ts';
import { type Driver, openDriver } from './driver.ts';

export { expect };
export type { App } from './app.ts';
export { expectAccessible } from './axe.ts';

interface Fixtures {
  /** How `app` is started: `test.use({ setup: { claude: true } })`. */
  setup: AppOptions;
  app: App;
  /** Starts an app with options of its own, which is closed with the test. */
  launch: (options?: AppOptions) => Promise<App>;
}

export const test = base.extend<Fixtures, { driver: Driver }>({
  driver: [
    async ({ playwright }, use) => {
      const driver = await openDriver(playwright);
      await use(driver);
      await driver.close();
    },
    { scope: 'worker' },
  ],
  setup: [{}, { option: true }],

  async launch({ driver }, use, testInfo) {
    const apps: App[] = [];
    await use(async (options) => {
      const app = await launchApp(driver, options);
      apps.push(app);
      return app;
    });
    for (const [index, app] of apps.entries()) {
      const failed = testInfo.status !== testInfo.expectedStatus && !app.page.isClosed();
      if (failed) await app.page.screenshot({ path: testInfo.outputPath(`app-${index}.png`) });
      await app.close();
    }
    expect(
      apps.flatMap((app) => app.pageErrors),
      'uncaught errors in the page',
    ).toEqual([]);
  },

  async app({ launch, setup }, use) {
    await use(await launch(setup));
  },
});
