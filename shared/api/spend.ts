import { z } from 'zod';
import { method, USER } from './method.ts';

export interface SpendTotal {
  calls: number;
  inputTokens: number;
  outputTokens: number;
  costUsd: number;
}

export interface SpendSummary {
  today: SpendTotal;
  month: SpendTotal;
  /** This month's. */
  byRole: (SpendTotal & { role: string })[];
  /** The last 30 local days that had a call, oldest first. */
  byDay: (SpendTotal & { day: string })[];
  /** This month's calls to models whose price was not known. No cost above counts them. */
  unpriced: { model: string; calls: number; tokens: number }[];
  budget: { limitUsd: number; spentUsd: number; reached: boolean };
  /** For background work on those models. */
  tokenBudget: { limitTokens: number; usedTokens: number; reached: boolean };
}

export const spendMethods = {
  'spend.summary': method(USER, z.object({})).reads('spend', 'settings').returns<SpendSummary>(),
};
