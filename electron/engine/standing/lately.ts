import { hasLapsed } from '#shared/memory.ts';
import type { Thread } from '#shared/thread.ts';
import { DAY, factDayIfAny } from '#shared/time.ts';
import { type Awaiting, chatIn, statementsAwaiting } from '../data/index.ts';
import { type Context, element, estimateTokens, preview, section } from '../kernel/index.ts';
import { conversationLines } from '../recall/index.ts';
import { isContentTerm, termsOf } from '../text/index.ts';

/** A part of the newest turn, with the blocks that it lets the model cite. */
export interface Given {
  text: string;
  ids: string[];
}

const UNCONFIRMED = { read: 2000, chars: 400 } as const;
const WORTH = { asked: 2, preference: 1, sharedTerm: 1.5, guessed: -1 } as const;
const NEVER_TRUE = 'The user says that this was never true.';
const RECENT = { conversations: 5, chars: 160, importsForMs: 7 * DAY } as const;

/** One that is too long is passed over, and those after it may still fit. */
function packed<Item extends { line: string }>(items: readonly Item[], tokens: number): Item[] {
  let left = tokens;
  return items.filter(({ line }) => estimateTokens(line) < left && (left -= estimateTokens(line) + 1) >= 0);
}

interface Claim {
  line: string;
  cite: string | null;
  worth: number;
}

function claimsOf(ctx: Context, awaiting: Awaiting, scope: string | null, cue: ReadonlySet<string>): Claim[] {
  const { id, kind, origin, drafts, targetId, sourceId, sourceScope } = awaiting;
  // To be given another project's message would tie the answer to that project.
  const cite = (sourceScope ?? scope) === scope ? sourceId : null;
  // With nothing to cite, the answer would not be known to be private.
  if (cite === null && awaiting.isPrivate) return [];
  if (kind === 'prune')
    return [{ cite, line: element('unconfirmed', { id, cite, replaces: targetId }, NEVER_TRUE), worth: WORTH.asked }];
  return drafts
    .filter((draft) => (draft.scope ?? scope) === scope && (targetId !== null || !hasLapsed(draft, ctx.clock.now())))
    .map(({ text, type, validUntil }) => {
      const shown = preview(text, UNCONFIRMED.chars);
      const until = factDayIfAny(validUntil);
      return {
        cite,
        line: element('unconfirmed', { id, cite, until, replaces: targetId }, shown),
        worth:
          WORTH.asked * Number(origin === 'asked') +
          WORTH.guessed * Number(origin === 'dream') +
          WORTH.preference * Number(type === 'preference') +
          WORTH.sharedTerm * cue.intersection(new Set(termsOf(shown))).size,
      };
    });
}

/** What awaits review: all of it while it fits, and otherwise what was asked for, bears on the cue, or is newest. */
export function unconfirmed(ctx: Context, thread: Thread, cue: string, tokens: number, besides: string[] = []): Given {
  const terms = new Set(termsOf(cue).filter(isContentTerm));
  const claims = statementsAwaiting(ctx, chatIn(thread), UNCONFIRMED.read)
    .filter(({ id }) => !besides.includes(id))
    .flatMap((awaiting) => claimsOf(ctx, awaiting, thread.scope, terms))
    .sort((a, b) => b.worth - a.worth);
  const shown = packed(claims, tokens);
  const lines = shown.map(({ line }) => line);
  return {
    text: section('awaiting-review', lines, { more: claims.length - shown.length || null }),
    ids: shown.flatMap(({ cite }) => cite ?? []),
  };
}

/** The last few other conversations, so that "carry on from yesterday" means something. None is given twice. */
export function recentConversations(
  ctx: Context,
  thread: Thread,
  recalled: readonly { id: string }[],
  tokens: number,
): Given {
  const listed = conversationLines(ctx, chatIn(thread), {
    from: -Infinity,
    until: Infinity,
    project: null,
    ownOnly: true,
    besides: thread.id,
    importedSince: ctx.clock.now() - RECENT.importsForMs,
    limit: RECENT.conversations,
    chars: RECENT.chars,
  });
  const fresh = listed.filter(({ ids }) => !ids.every((id) => recalled.some((hit) => hit.id === id)));
  const shown = packed(fresh, tokens);
  const lines = shown.map(({ line }) => line);
  return {
    text: section('recent', lines, { about: 'other conversations in brief, newest first' }),
    ids: shown.flatMap(({ ids }) => ids),
  };
}
