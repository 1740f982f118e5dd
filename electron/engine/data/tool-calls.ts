import type { Caution } from '#shared/api/tools.ts';
import type { Instant } from '#shared/time.ts';
import { among, exists, type IdList, insert, row, rows, write } from './query.ts';
import type { WithStore } from './store.ts';

export interface StoredCall {
  id: string;
  /** The message that its turn answers. */
  askedId: string;
  /** The thread whose turn made it; null once that turn is over. */
  turnId: string | null;
  step: number;
  callId: string;
  /** As the model knows it; `*` for any. */
  tool: string;
  /** `started` is written before the call is sent, and stays if no result ever came. */
  state: 'asked' | 'allowed' | 'declined' | 'started' | 'answered';
  caution: Caution | null;
  askedAt: Instant;
}

export const insertToolCall = insert<StoredCall>('tool_call');
export const findToolCall = row<StoredCall, [id: string]>('SELECT * FROM tool_call WHERE id = ?');
export const setCallState = write<[state: StoredCall['state'], id: string]>(
  'UPDATE tool_call SET state = ? WHERE id = ?',
);
export const callsInTurn = rows<StoredCall, [turnId: string]>(
  'SELECT * FROM tool_call WHERE turnId = ? ORDER BY rowid',
);
export const askedCalls = rows<StoredCall & { turnId: string }>(
  `SELECT tool_call.* FROM turn CROSS JOIN tool_call ON turnId = threadId WHERE tool_call.state = 'asked' ORDER BY tool_call.rowid`,
);
/** Whether a tool has been run for these messages with a result that the present turn does not have. */
export const ranUnseen = exists<[askedIds: IdList, tool: string]>(
  `SELECT 1 FROM tool_call WHERE askedId ${among()} AND tool IN (?, '*') AND (state = 'started' OR state = 'answered' AND turnId IS NULL)`,
);

const askAgain = write(
  `UPDATE tool_call SET state = 'asked', caution = coalesce(caution, 'repeat') WHERE turnId IS NOT NULL AND state IN ('asked', 'allowed')`,
);
const takeAnyToolAsRun = write(
  `INSERT OR IGNORE INTO tool_call SELECT 'ask_' || messageId, messageId, NULL, 0, '', '*', 'started', NULL, 0 FROM unanswered`,
);

/** For a copy that is restored: a reply that was under way in it has since gone on, and may have made any call. */
export function doubtUnfinishedCalls(ctx: WithStore): void {
  askAgain(ctx);
  takeAnyToolAsRun(ctx);
}
