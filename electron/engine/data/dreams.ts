import type { Dream, DreamEvent, Happening, StageLog, Trigger } from '#shared/api/dream.ts';
import type { ThreadState } from '#shared/thread.ts';
import type { Instant } from '#shared/time.ts';
import { BLOCKS, NOTE } from './conditions.ts';
import { among, amount, column, exists, insert, type Query, row, rows, write } from './query.ts';
import type { Audience } from './visibility.ts';

export interface DreamRow extends Pick<
  Dream,
  'id' | 'trigger' | 'pressure' | 'seed' | 'madeBy' | 'startedAt' | 'endedAt'
> {
  /** Counts the dreams, from 1. */
  number: number;
  lastSeq: number;
}

const DREAMS = 'SELECT rowid AS number, * FROM dream';
const ENCODINGS = { pressure: 'json' } as const;

export const findDream = row<DreamRow, [id: string]>(`${DREAMS} WHERE id = ?`, ENCODINGS);
export const recentDreams = rows<DreamRow, [limit: number]>(`${DREAMS} ORDER BY rowid DESC LIMIT ?`, ENCODINGS);
/** The newest unfinished dream whose thread is in one of these states. */
export const dreamIn = row<DreamRow, [states: readonly ThreadState[]]>(
  `${DREAMS} WHERE endedAt IS NULL AND (SELECT state FROM thread WHERE job = 'dream' AND subjectId = dream.id) ${among()}
   ORDER BY rowid DESC LIMIT 1`,
  ENCODINGS,
);
/** What comes after this block is new to the next dream. One that did not finish has seen nothing. */
export const dreamtUpTo = amount('SELECT max(lastSeq) FROM dream WHERE endedAt IS NOT NULL');
export const insertDream = insert<Omit<DreamRow, 'number' | 'endedAt'>>('dream');
export const setDreamTrigger = write<[trigger: Trigger, id: string]>('UPDATE dream SET trigger = ? WHERE id = ?');
export const endDream = write<[at: Instant, id: string]>(
  'UPDATE dream SET endedAt = ? WHERE id = ? AND endedAt IS NULL',
);

export const insertStage = insert<StageLog & { dreamId: string }>('dream_stage');
export const stagesOf = rows<StageLog, [dreamId: string]>(
  'SELECT stage, startedAt, ms, costUsd, inputs, outputs FROM dream_stage WHERE dreamId = ? ORDER BY rowid',
);

type EventRow = Pick<DreamEvent, 'id' | 'stage' | 'at' | 'proposalId' | 'causeIds' | 'blockIds'> & {
  happening: Happening;
};

export const insertEvent = insert<Omit<EventRow, 'id' | 'blockIds'> & { dreamId: string }>('dream_event');
export const insertEventBlock = insert<{ eventId: number; blockId: string }>('dream_event_block');
export const eventRows = rows<EventRow, [dreamId: string]>(
  `SELECT id, stage, at, proposalId, causeIds, happening,
     (SELECT json_group_array(blockId ORDER BY rowid) FROM dream_event_block WHERE eventId = id) AS blockIds
   FROM dream_event WHERE dreamId = ? ORDER BY id`,
  { causeIds: 'json', happening: 'json', blockIds: 'json' },
);

// Pressure

const OPEN_RETRIES = `${NOTE} AND type = 'retry' AND resolvedAt IS NULL`;

export const turnsSince = amount<[Audience, at: Instant, seq: number]>(
  `SELECT count(*) FROM thread CROSS JOIN visible(memory_block) ON threadId = thread.id
   WHERE kind = 'conversation' AND updatedAt >= ? AND thread.origin IN ('chat', 'hook')
     AND level = 'message' AND +seq > ? AND role = 'user' AND +status = 'active'`,
);
export const bytesSaidAfter = amount<[Audience, seq: number]>(
  `SELECT total(octet_length(text)) FROM visible(memory_block) WHERE seq > ? AND +level = 'message' AND status = 'active'`,
);
export const unvisitedNotes = row<{ notes: number; retries: number }, [Audience]>(
  `SELECT count(*) AS notes, total(${OPEN_RETRIES}) AS retries FROM visible(memory_block)
   WHERE ${NOTE} AND id NOT IN (SELECT blockId FROM dream_visit)`,
);
const SCORED_AFTER = 'FROM visible(memory_block) CROSS JOIN dream_novelty ON blockId = id WHERE seq > ?';
export const noveltyAfter = amount<[Audience, seq: number]>(`SELECT total(novelty) ${SCORED_AFTER}`);
export const unscoredAfter = column<string, [Audience, seq: number, limit: number]>(
  `SELECT id FROM (SELECT id FROM visible(memory_block)
     WHERE level = 'knowledge' AND tier IN ('stm', 'ltm') AND status = 'active' AND +seq > ? ORDER BY +seq DESC LIMIT ?)
   WHERE id NOT IN (SELECT blockId FROM dream_novelty)`,
);
export const setNovelty = write<[novelty: number, id: string]>(
  'INSERT OR IGNORE INTO dream_novelty SELECT id, ? FROM memory_block WHERE id = ?',
);

// What a dream draws from

/** What a person wrote or what happened, and what is believed. Never the assistant's words, nor a chat that is kept manual. */
const DRAWABLE = `status = 'active' AND (+level IN ('knowledge', 'core') OR (+level = 'message' AND role = 'user'
  AND octet_length(text) > 20 AND (SELECT capture FROM thread WHERE thread.id = threadId) IS NOT 'manual'))`;

export interface Visited {
  id: string;
  /** The number of the last dream that saw it, or 0. */
  visit: number;
}

function visited<Args extends unknown[] = []>(condition: string): Query<[Audience, ...Args], Visited[]> {
  return rows(`SELECT id, coalesce((SELECT lastDream FROM dream_visit WHERE blockId = id), 0) AS visit
    FROM visible(memory_block) WHERE ${condition} ORDER BY +seq`);
}

export const visitsToRetries = visited(OPEN_RETRIES);
export const visitsToKnowledge = visited(
  `level IN ('knowledge', 'core') AND tier IN ('stm', 'ltm') AND status = 'active'`,
);
export const visitsAmong = visited<[seqs: number[]]>(`seq ${among()} AND ${DRAWABLE}`);
export const mostNovelAfter = column<string, [Audience, seq: number]>(
  `SELECT id ${SCORED_AFTER} AND status = 'active' ORDER BY novelty DESC, seq`,
);
export const drawableAfter = column<string, [Audience, seq: number, limit: number]>(
  `SELECT id FROM visible(memory_block) WHERE seq > ? AND ${DRAWABLE} ORDER BY seq DESC LIMIT ?`,
);
export const isDrawableApartFrom = exists<[Audience, { id: string; otherId: string }]>(
  `${BLOCKS} WHERE id = @id AND ${DRAWABLE}
     AND (threadId IS NULL OR threadId IS NOT (SELECT threadId FROM visible(memory_block) WHERE id = @otherId))`,
);
export const timesVisited = amount<[withModel: boolean, id: string]>(
  'SELECT iif(?, timesWithModel, times) FROM dream_visit WHERE blockId = ?',
);
export const countVisit = write<[{ id: string; number: number; withModel: boolean }]>(
  `INSERT INTO dream_visit VALUES (@id, @number, 1, @withModel)
   ON CONFLICT DO UPDATE SET lastDream = @number, times = times + 1, timesWithModel = timesWithModel + @withModel`,
);
