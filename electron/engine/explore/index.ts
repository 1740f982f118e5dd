import type { exploreMethods } from '#shared/api/explore.ts';
import type { Feature } from '../kernel/index.ts';

export const exploreFeature: Feature<typeof exploreMethods> = { handlers: {} };
