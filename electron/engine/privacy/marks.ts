import type { Privacy, privacyMethods } from '#shared/api/privacy.ts';
import { ReverieError } from '#shared/errors.ts';
import { namesInPath } from '#shared/project.ts';
import {
  allMarks,
  CLOSED,
  endOf,
  findBlock,
  findImport,
  findThread,
  markPrivate,
  mayBeMarked,
  privacyOf,
  proposalRow,
  reminderRows,
  THE_USER,
  unmarkPrivate,
} from '../data/index.ts';
import { type Context, type Feature, preview } from '../kernel/index.ts';
import { findEarlierLoans } from './borrowed.ts';

function describe(ctx: Context, id: string): Privacy {
  const found = privacyOf(ctx, id);
  return { id, private: found !== undefined, markedBy: found?.markedBy ?? null };
}

function setPrivacy(ctx: Context, { id, private: wanted }: Pick<Privacy, 'id' | 'private'>): Privacy {
  return ctx.store.transaction(() => {
    if (!mayBeMarked(ctx, THE_USER, { id }))
      throw new ReverieError('not-found', `There is no memory, proposal, conversation or import ${id}.`);
    if (wanted) {
      markPrivate(ctx, id, 'user');
      findEarlierLoans(ctx);
    } else unmarkPrivate(ctx, id);
    return describe(ctx, id);
  });
}

function nameOf(ctx: Context, id: string): string {
  const change = proposalRow(ctx, THE_USER, id)?.change;
  if (change) return 'draft' in change ? change.draft.text : change.kind;
  const [reminder] = reminderRows(ctx, THE_USER, CLOSED.all, id);
  const files = findImport(ctx, id)?.paths.map((path) => namesInPath(path).at(-1) ?? path);
  if (files) return `the import of ${files.join(', ')}`;
  return (reminder ?? findBlock(ctx, THE_USER, id))?.text ?? findThread(ctx, id)?.title ?? id;
}

/** Its memory shares its mark, and is listed in its place. */
function hasBecomeAMemory(ctx: Context, id: string): boolean {
  const proposal = proposalRow(ctx, THE_USER, id);
  return proposal?.state === 'approved' && proposal.kind === 'create';
}

/** Makes something and marks it in one transaction, so that no client can read it in between. */
export function markedIf<Made extends { id: string }>(
  ctx: Context,
  wanted: boolean | undefined,
  make: () => Made,
): Made {
  return ctx.store.transaction(() => {
    const made = make();
    if (wanted) markPrivate(ctx, made.id, 'user');
    return made;
  });
}

/** What leaves a private conversation stays private, and so is a new conversation that it starts. */
export function keepPrivateOnMove(ctx: Context, messageId: string, fromId: string, toId: string): void {
  if (privacyOf(ctx, fromId) && !privacyOf(ctx, toId))
    markPrivate(ctx, endOf(ctx, toId) === 0 ? toId : messageId, 'user');
}

export const privacyFeature: Feature<typeof privacyMethods> = {
  handlers: {
    'privacy.get': (ctx, { id }) => describe(ctx, id),
    'privacy.set': setPrivacy,
    'privacy.list': (ctx) => ({
      marks: allMarks(ctx)
        .filter(({ id }) => !hasBecomeAMemory(ctx, id))
        .map((mark) => ({ ...mark, name: preview(nameOf(ctx, mark.id)) })),
    }),
  },
};
