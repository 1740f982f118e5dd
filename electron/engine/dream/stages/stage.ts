import type { DreamEvent } from '#shared/api/dream.ts';
import { type Block, MADE_WITHOUT_MODEL } from '#shared/memory.ts';
import { isoDay } from '#shared/time.ts';
import { ANY_JOB, type Audience, type DreamRow, findBlock, JOB_WITHOUT_MODEL } from '../../data/index.ts';
import { clipToTokens, type Context, element, type Run } from '../../kernel/index.ts';
import { type NewEvent, ofKind } from '../journal.ts';

const ENTRY_TOKENS = 150;

/** A block that was drawn. A model knows it by its number. */
export interface Entry {
  number: number;
  block: Block;
  /** Dreams have not yet had their say on it. Without one such entry, nothing is proposed. */
  fresh: boolean;
  eventId: number;
}

export interface StageInput {
  ctx: Context;
  run: Run;
  dream: DreamRow;
  withModel: boolean;
  events: DreamEvent[];
  entries: Map<string, Entry>;
}

export interface StageOutput {
  inputs: number;
  /** Runs in the transaction that logs the stage, so a stage has happened wholly or not at all. */
  write: () => NewEvent[];
}

export type StageWork = (input: StageInput) => StageOutput | Promise<StageOutput>;

/** A dream that has a model draws nothing that the model may not be sent. */
export function dreamer(withModel: boolean): Audience {
  return withModel ? ANY_JOB : JOB_WITHOUT_MODEL;
}

export function sending({ run, entries }: StageInput): Run & { sends: string[] } {
  return { ...run, sends: [...entries.keys()] };
}

export function stageInput(ctx: Context, run: Run, dream: DreamRow, events: DreamEvent[]): StageInput {
  const withModel = dream.madeBy !== MADE_WITHOUT_MODEL;
  const entries = ofKind(events, 'drawn').flatMap(
    ({ id, fresh, blockIds: [blockId = ''] }, index): [string, Entry][] => {
      const block = findBlock(ctx, dreamer(withModel), blockId);
      return block?.status === 'active' ? [[blockId, { number: index + 1, block, fresh, eventId: id }]] : [];
    },
  );
  return { ctx, run, dream, events, entries: new Map(entries), withModel };
}

export function entriesNamed({ entries }: StageInput, ids: readonly string[]): Entry[] {
  return ids.flatMap((id) => entries.get(id) ?? []);
}

export function showEntry({ number, block }: Entry): string {
  const kind = block.level === 'message' ? 'said' : block.tier === 'ltm' ? 'memory' : block.type;
  const attributes = {
    n: number,
    kind,
    by: block.speaker,
    date: isoDay(block.createdAt, block.utcOffset),
    project: block.scope,
    resolved: block.resolvedAt && 'yes',
  };
  return element('entry', attributes, clipToTokens(block.text, ENTRY_TOKENS));
}
