import type { recallMethods } from '#shared/api/recall.ts';
import type { Feature } from '../kernel/index.ts';

export const recallFeature: Feature<typeof recallMethods> = { handlers: {} };
