import type { spendMethods } from '#shared/api/spend.ts';
import type { Feature } from '../kernel/index.ts';
import { summariseSpend } from './ledger.ts';

export { callModel, overBudget, slowedUntil, textOf } from './call.ts';
export { costOfThreads } from './ledger.ts';
export { askModel, type Question } from './structured.ts';

export const spendFeature: Feature<typeof spendMethods> = { handlers: { 'spend.summary': summariseSpend } };
