import type { forgetMethods } from '#shared/api/forget.ts';
import type { Feature } from '../kernel/index.ts';

export const forgetFeature: Feature<typeof forgetMethods> = { handlers: {} };
