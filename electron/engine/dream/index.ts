import type { dreamMethods } from '#shared/api/dream.ts';
import type { Feature } from '../kernel/index.ts';

export const dreamFeature: Feature<typeof dreamMethods> = { handlers: {} };
