import { agentFeature } from './agent/index.ts';
import { captureFeature } from './capture/index.ts';
import { clientsFeature } from './clients/index.ts';
import { consolidationFeature } from './consolidation/index.ts';
import { dreamFeature } from './dream/index.ts';
import { exploreFeature } from './explore/index.ts';
import { forgetFeature } from './forget/index.ts';
import { importsFeature } from './imports/index.ts';
import type { Feature } from './kernel/index.ts';
import { memoryFeature } from './memory/index.ts';
import { recallFeature } from './recall/index.ts';
import { reviewFeature } from './review/index.ts';
import { settingsFeature } from './settings/index.ts';
import { spendFeature } from './spend/index.ts';
import { upkeepFeature } from './upkeep/index.ts';

export type AnyFeature = Omit<Feature<Record<string, never>>, 'handlers'> & { handlers: object };

export const FEATURES: readonly AnyFeature[] = [
  settingsFeature,
  spendFeature,
  memoryFeature,
  recallFeature,
  reviewFeature,
  consolidationFeature,
  captureFeature,
  agentFeature,
  dreamFeature,
  importsFeature,
  clientsFeature,
  exploreFeature,
  forgetFeature,
  upkeepFeature,
];
