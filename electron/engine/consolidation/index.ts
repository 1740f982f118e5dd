import type { consolidationMethods } from '#shared/api/consolidation.ts';
import type { Feature } from '../kernel/index.ts';

export const consolidationFeature: Feature<typeof consolidationMethods> = { handlers: {} };
