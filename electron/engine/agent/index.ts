import type { chatMethods } from '#shared/api/chat.ts';
import type { threadsMethods } from '#shared/api/threads.ts';
import type { Feature, Runner } from '../kernel/index.ts';

export const runAgent: Runner = () => Promise.resolve('done');
export const agentFeature: Feature<typeof chatMethods & typeof threadsMethods> = { handlers: {} };
