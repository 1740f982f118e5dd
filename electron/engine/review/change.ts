import { createHash } from 'node:crypto';
import { ReverieError } from '#shared/errors.ts';
import { type Block, type BlockState, KnowledgeType } from '#shared/memory.ts';
import type { Change, Draft, Proposal } from '#shared/proposal.ts';
import { stateOf } from '../memory/index.ts';

export function targetsOf(change: Change): string[] {
  switch (change.kind) {
    case 'create':
      return [];
    case 'merge':
      return change.targetIds;
    case 'link':
      return [change.fromId, change.toId];
    default:
      return [change.targetId];
  }
}

/** Its targets, and the memory that the user chose to merge it into. */
export function touchedBy({ change, mergeIntoId }: Pick<Proposal, 'change' | 'mergeIntoId'>): string[] {
  return mergeIntoId === null ? targetsOf(change) : [...targetsOf(change), mergeIntoId];
}

/** Of the state and not the version number, so that a change which was undone leaves a proposal fresh. */
export function digestOf(block: BlockState): string {
  return createHash('sha256')
    .update(JSON.stringify(stateOf(block)))
    .digest('base64url')
    .slice(0, 22);
}

/** A memory or a note as it would be if it were proposed again. */
export function draftFrom(block: Block): Draft {
  if (block.level !== 'knowledge' && block.level !== 'core') {
    throw new ReverieError(
      'invalid-input',
      `${block.id} is part of a conversation, which is kept as it was said. Remember something from it, or forget it.`,
    );
  }
  const { text, level, scope, confidence, validFrom, validUntil } = block;
  const type = KnowledgeType.safeParse(block.type).data ?? (block.type === 'retry' ? 'failure' : 'fact');
  return { text, type, level, scope, confidence, validFrom, validUntil };
}

export function requireOrderedDates({ validFrom, validUntil }: Draft): void {
  if (validFrom !== null && validUntil !== null && validUntil < validFrom)
    throw new ReverieError('invalid-input', 'It would stop being true before it started. Change one of its dates.');
}
