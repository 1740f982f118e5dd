import type { SpendSummary, SpendTotal } from '#shared/api/spend.ts';
import type { Instant } from '#shared/time.ts';
import type { ModelRole, Usage } from '../ports/language-model.ts';
import { among, amount, type IdList, insert, row, rows } from './query.ts';

interface ModelCall extends Usage {
  at: Instant;
  role: ModelRole;
  purpose: string;
  model: string;
  threadId: string | null;
  background: boolean;
  /** How it stopped, or the code of its failure. */
  ending: string;
  unpriced?: boolean;
}

const TOTALS =
  'count(*) AS calls, total(inputTokens) AS inputTokens, total(outputTokens) AS outputTokens, total(costUsd) AS costUsd';

/** A call that is dated later was made while the clock was wrong. */
const IN_SPAN = 'at BETWEEN ? AND ?';
type Span = [since: Instant, until: Instant];

export const insertCall = insert<ModelCall>('model_call');
export const costOfThreads = amount<[ids: IdList]>(`SELECT total(costUsd) FROM model_call WHERE threadId ${among()}`);
export const backgroundCostIn = amount<Span>(`SELECT total(costUsd) FROM model_call WHERE ${IN_SPAN} AND background`);
export const spendOfJobs = row<SpendTotal, [jobs: IdList]>(
  `SELECT ${TOTALS} FROM model_call WHERE threadId IN (SELECT id FROM thread WHERE job ${among()})`,
);
export const spendIn = row<SpendTotal, Span>(`SELECT ${TOTALS} FROM model_call WHERE ${IN_SPAN}`);
export const spendByRole = rows<SpendSummary['byRole'][number], Span>(
  `SELECT role, ${TOTALS} FROM model_call WHERE ${IN_SPAN} GROUP BY role`,
);
export const spendByDay = rows<SpendSummary['byDay'][number], Span>(
  `SELECT date(at / 1000, 'unixepoch', 'localtime') AS day, ${TOTALS} FROM model_call WHERE ${IN_SPAN} GROUP BY day ORDER BY day`,
);
export const unpricedIn = rows<SpendSummary['unpriced'][number] & { backgroundTokens: number }, Span>(
  `SELECT model, count(*) AS calls, total(inputTokens + outputTokens) AS tokens,
     total((inputTokens + outputTokens) * background) AS backgroundTokens
   FROM model_call WHERE ${IN_SPAN} AND unpriced GROUP BY model`,
);
