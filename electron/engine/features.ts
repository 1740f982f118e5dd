import type { settingsMethods } from '#shared/api/settings.ts';
import { settingNamed } from '#shared/setting-named.ts';
import { Settings } from '#shared/settings.ts';
import { agentFeature } from './agent/index.ts';
import { attachmentsFeature } from './attachments/index.ts';
import { captureFeature } from './capture/index.ts';
import { clientsFeature } from './clients/index.ts';
import { consolidationFeature } from './consolidation/index.ts';
import { dreamFeature } from './dream/index.ts';
import { exploreFeature } from './explore/index.ts';
import { forgetFeature } from './forget/index.ts';
import { importsFeature } from './imports/index.ts';
import { type Context, type Feature, parseInput } from './kernel/index.ts';
import { maintenanceFeature } from './maintenance/index.ts';
import { memoryFeature } from './memory/index.ts';
import { modelsFeature } from './models/index.ts';
import { pagesFeature } from './pages/index.ts';
import { privacyFeature } from './privacy/index.ts';
import { projectsFeature } from './projects/index.ts';
import { recallFeature } from './recall/index.ts';
import { reviewFeature } from './review/index.ts';
import { standingFeature } from './standing/index.ts';
import { todayFeature } from './today/index.ts';
import { toolServersFeature } from './tool-servers/index.ts';

export type AnyFeature = Omit<Feature<Record<string, never>>, 'handlers'> & { handlers: object };

function changeSettings(ctx: Context, changes: Record<string, unknown>): Settings {
  const keys = Object.keys(changes).map(settingNamed);
  const valid = parseInput(Settings, changes);
  ctx.settings.set(Object.fromEntries(keys.map((key) => [key, valid[key]])));
  ctx.announce(['settings']);
  return ctx.settings.get();
}

const settingsFeature: Feature<typeof settingsMethods> = {
  handlers: { 'settings.get': (ctx) => ctx.settings.get(), 'settings.set': changeSettings },
};

export const FEATURES: readonly AnyFeature[] = [
  settingsFeature,
  modelsFeature,
  memoryFeature,
  recallFeature,
  reviewFeature,
  consolidationFeature,
  captureFeature,
  standingFeature,
  attachmentsFeature,
  agentFeature,
  toolServersFeature,
  dreamFeature,
  todayFeature,
  importsFeature,
  clientsFeature,
  privacyFeature,
  projectsFeature,
  exploreFeature,
  pagesFeature,
  forgetFeature,
  maintenanceFeature,
];
