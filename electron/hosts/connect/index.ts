import type { connectMethods } from '#shared/api/connect.ts';
import type { Feature } from '../../engine/kernel/index.ts';

export function createConnectFeature(_env: NodeJS.ProcessEnv): Feature<typeof connectMethods> {
  return { handlers: {} };
}
