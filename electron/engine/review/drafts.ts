import { ReverieError } from '#shared/errors.ts';
import { type Block, type BlockState, KnowledgeType } from '#shared/memory.ts';
import type { Draft } from '#shared/proposal.ts';
import { type Context, preview } from '../kernel/index.ts';
import { stateOf } from '../memory/index.ts';
import { maskAndTell, safeToStore } from '../secrets/index.ts';
import { digest } from '../text/index.ts';

/** Of the state and not the version number, so that a change which was undone leaves a proposal fresh. */
export function digestOf(block: BlockState): string {
  return digest(JSON.stringify(stateOf(block)));
}

/** Whether no verdict has come between two states. A note is archived, and revived, without one. */
export function isSameState(one: BlockState, other: BlockState): boolean {
  const decided = (state: BlockState): string =>
    digestOf(state.status === 'archived' ? { ...state, status: 'active' } : state);
  return decided(one) === decided(other);
}

const NAME_CHARS = 120;

/** How a message names a memory or a proposal. */
export function quoted({ text }: { text: string }): string {
  return `“${preview(text, NAME_CHARS)}”`;
}

/** A memory or a note as it would be if it were proposed again. */
export function draftFrom(block: Block): Draft {
  if (block.level !== 'knowledge' && block.level !== 'core') {
    throw new ReverieError(
      'invalid-input',
      `${quoted(block)} is part of a conversation, which is kept as it was said. Remember something from it, or forget it.`,
    );
  }
  const { text, level, scope, confidence, validFrom, validUntil } = block;
  const type = KnowledgeType.safeParse(block.type).data ?? (block.type === 'retry' ? 'failure' : 'fact');
  return { text, type, level, scope, confidence, validFrom, validUntil };
}

/** The type, level and dates that cover several memories. `fact` is the type of what has no better one. */
export function spanning(drafts: readonly Draft[]): Pick<Draft, 'type' | 'level' | 'validFrom' | 'validUntil'> {
  const starts = drafts.flatMap(({ validFrom }) => validFrom ?? []);
  const ends = drafts.flatMap(({ validUntil }) => validUntil ?? []);
  return {
    type: drafts.find(({ type }) => type !== 'fact')?.type ?? 'fact',
    level: drafts.some(({ level }) => level === 'core') ? 'core' : 'knowledge',
    validFrom: starts.length > 0 ? Math.min(...starts) : null,
    validUntil: ends.length > 0 && ends.length === drafts.length ? Math.max(...ends) : null,
  };
}

export function requireOrderedDates({ validFrom, validUntil }: Draft): void {
  if (validFrom !== null && validUntil !== null && validUntil < validFrom)
    throw new ReverieError('invalid-input', 'It would stop being true before it started. Change one of its dates.');
}

export function safeDraft(draft: Draft): Draft {
  return { ...draft, text: safeToStore(draft.text) };
}

/** For what the user typed, who is told if a secret in it is masked. */
export function typedDraft(ctx: Context, draft: Draft): Draft {
  return safeDraft({ ...draft, text: maskAndTell(ctx, draft.text) });
}
