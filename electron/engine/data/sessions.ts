import type { Block } from '#shared/memory.ts';
import type { Instant } from '#shared/time.ts';
import { BLOCKS } from './conditions.ts';
import { column, exists, row, rows, value, write } from './query.ts';
import type { Audience } from './visibility.ts';

// Handovers

/** A model's account of a coding session. */
export interface Account {
  goal: string;
  found: string;
  left: string;
  /** The memories that its model was shown, and may have repeated. */
  shownIds?: string[];
}

export interface Handover {
  requestId: string;
  lateAnswer: string | null;
  account: Account | null;
  debriefedEnd: number;
}

export const lastSessionIn = value<string, [scope: string | null]>(
  `SELECT thread.id FROM client_session CROSS JOIN thread ON thread.id = threadId WHERE scope = ?
   AND thread.id NOT IN (SELECT id FROM private) ORDER BY updatedAt DESC, thread.rowid DESC LIMIT 1 -- scans`,
);
export const handoverOf = row<Handover, [Audience, threadId: string]>(
  `SELECT requestId, lateAnswer, account, debriefedEnd FROM handover CROSS JOIN visible(memory_block) AS block ON block.id = requestId
   WHERE handover.threadId = ?`,
  { account: 'json' },
);
export const setHandover = write<[threadId: string, requestId: string, lateAnswer: string | null]>(
  `INSERT INTO handover (threadId, requestId, lateAnswer) VALUES (?, ?, ?)
   ON CONFLICT DO UPDATE SET requestId = excluded.requestId, lateAnswer = excluded.lateAnswer`,
);
export const setAccount = write<[{ threadId: string; account: Account | null; end: number }]>(
  'UPDATE handover SET account = @account, debriefedEnd = @end WHERE threadId = @threadId',
);
/** The agent's own last answer after a place. A subagent's report and a summary have a speaker, and are none. */
export const answerAfter = row<Block, [Audience, threadId: string, position: number | null]>(
  `${BLOCKS} WHERE threadId = ? AND level = 'message' AND position > ? AND role = 'assistant' AND speaker IS NULL
   ORDER BY position DESC LIMIT 1`,
);
/** Sessions with new turns that have ended or gone quiet, and are recent enough to be carried on. */
export const sessionsToDebrief = column<string, [{ quietSince: Instant; since: Instant }]>(
  `SELECT id FROM thread CROSS JOIN handover ON threadId = id
   WHERE kind = 'conversation' AND updatedAt > @since AND debriefedEnd < nextPosition
     AND (closedAt IS NOT NULL OR updatedAt <= @quietSince)`,
);

// Transcripts that lag

export const expectMore = write<[sessionId: string, threadId: string, path: string, dueAt: Instant]>(
  'INSERT OR REPLACE INTO lagging_transcript VALUES (?, ?, ?, ?)',
);
export const expectNoMore = write<[sessionId: string]>('DELETE FROM lagging_transcript WHERE sessionId = ?');
export const transcriptsDue = rows<{ sessionId: string; path: string; ended: boolean }, [now: Instant]>(
  `SELECT sessionId, path, closedAt IS NOT NULL AS ended FROM lagging_transcript
   CROSS JOIN thread ON thread.id = threadId WHERE dueAt <= ?`,
  { ended: 'boolean' },
);

// Remedies

export interface Remedy {
  blockId: string;
  steps: string[];
  answerId: string | null;
}

const REMEDIES = 'SELECT blockId, steps, answerId FROM remedy CROSS JOIN visible(memory_block) ON id = blockId';
const OPEN = `${REMEDIES} WHERE sessionId = ? AND failedAt > ? AND resolvedAt IS NULL`;

export const openRemedy = write<[blockId: string, sessionId: string, symptom: string, at: Instant]>(
  `INSERT INTO remedy (blockId, sessionId, symptom, failedAt) VALUES (?, ?, ?, ?)
   ON CONFLICT DO UPDATE SET sessionId = excluded.sessionId, failedAt = excluded.failedAt`,
);
export const openRemedies = rows<Remedy, [Audience, sessionId: string, since: Instant]>(OPEN, { steps: 'json' });
export const hasOpenRemedy = exists<[Audience, sessionId: string, since: Instant]>(OPEN);
export const setSteps = write<[steps: string[], blockId: string]>('UPDATE remedy SET steps = ? WHERE blockId = ?');
export const explainRemedies = write<[{ sessionId: string; answerId: string }]>(
  `UPDATE remedy SET answerId = @answerId WHERE sessionId = @sessionId AND answerId IS NULL
     AND (SELECT resolvedAt FROM memory_block WHERE id = blockId) IS NOT NULL`,
);
export const remedyFor = row<Remedy, [Audience, symptom: string]>(
  `${REMEDIES} WHERE symptom = ? AND resolvedAt IS NOT NULL AND (steps != '[]' OR answerId IS NOT NULL)
   ORDER BY resolvedAt DESC LIMIT 1`,
  { steps: 'json' },
);
