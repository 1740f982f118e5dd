import type { captureMethods } from '#shared/api/capture.ts';
import type { Feature } from '../kernel/index.ts';

export const captureFeature: Feature<typeof captureMethods> = { handlers: {} };
