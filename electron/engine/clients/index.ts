import type { clientsMethods } from '#shared/api/clients.ts';
import type { Feature } from '../kernel/index.ts';

export const clientsFeature: Feature<typeof clientsMethods> = { handlers: {} };
