import type { upkeepMethods } from '#shared/api/upkeep.ts';
import type { Feature } from '../kernel/index.ts';

export const upkeepFeature: Feature<typeof upkeepMethods> = { handlers: {} };
