import type { Excerpt, ForgetTarget, Forgetting, Listed, UndoPreview } from '#shared/api/forget.ts';
import type { Level } from '#shared/memory.ts';
import {
  BOOKKEEPING,
  findBlocks,
  findThreads,
  kindsAmong,
  messagesOfThreads,
  THE_USER,
  threadsOfImport,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { previewOf } from '../memory/index.ts';
import { splitAtPhrase } from '../text/index.ts';
import { openItemsFrom } from '../today/index.ts';
import type { Plan } from './plan.ts';
import type { UndoPlan } from './undo-import.ts';

const BLOCKS_LISTED = 30;
const AROUND_MATCH = { before: 40, after: 200 } as const;

function listed(ctx: Context, ids: readonly string[], levels: readonly Level[]): Listed {
  const chosen = kindsAmong(ctx, BOOKKEEPING, ids).flatMap(({ id, level }) => (levels.includes(level) ? id : []));
  return { count: chosen.length, blocks: findBlocks(ctx, THE_USER, chosen.slice(0, BLOCKS_LISTED)).map(previewOf) };
}

function conversationsAmong(ctx: Context, threadIds: readonly string[]): number {
  return findThreads(ctx, threadIds).filter(({ kind }) => kind === 'conversation').length;
}

function matchesIn(ctx: Context, target: ForgetTarget, { blocks }: Listed): Record<string, Excerpt> {
  if (target.kind !== 'phrase') return {};
  const oneLine = (text: string): string => text.toWellFormed().replace(/\s+/g, ' ');
  const ids = blocks.map(({ id }) => id);
  const excerpts = findBlocks(ctx, THE_USER, ids).flatMap(({ id, text, scope }): [string, Excerpt][] => {
    const parts = splitAtPhrase(text, target) ?? splitAtPhrase(`In the project ${scope ?? ''}: ${text}`, target);
    if (!parts) return [];
    const [lead, match, rest] = parts;
    const before = (lead.length > AROUND_MATCH.before ? '…' : '') + oneLine(lead.slice(-AROUND_MATCH.before));
    return [[id, { before, match: oneLine(match), after: oneLine(rest.slice(0, AROUND_MATCH.after)) }]];
  });
  return Object.fromEntries(excerpts);
}

export function describePlan(
  ctx: Context,
  target: ForgetTarget,
  { named, reach, ...plan }: Plan,
  files: number,
): Forgetting {
  const following = [...reach.blockIds.difference(new Set(named.blockIds))];
  const withoutEpisodes = listed(ctx, named.blockIds, ['message', 'knowledge', 'core']);
  const going = new Set<string | null>(plan.threadIds);
  const touched = kindsAmong(ctx, BOOKKEEPING, reach.episodeIds.union(reach.blockIds));
  return {
    named: withoutEpisodes.count > 0 ? withoutEpisodes : listed(ctx, named.blockIds, ['episode']),
    matches: matchesIn(ctx, target, withoutEpisodes),
    derived: listed(ctx, following, ['knowledge', 'core']),
    answers: listed(ctx, following, ['message']),
    sources: listed(ctx, plan.sourceIds, ['message', 'knowledge', 'core']),
    conversations: conversationsAmong(ctx, plan.threadIds),
    episodes: touched.filter(({ level, threadId }) => level === 'episode' && !going.has(threadId)).length,
    proposals: plan.proposalIds.length,
    openItems: openItemsFrom(ctx, reach.blockIds.union(new Set(plan.proposalIds))),
    traces: plan.copies.reduce((sum, { rowids }) => sum + rowids.length, files),
    backups: ctx.dataFolder.backups().length,
    onlyInBackups: 0,
  };
}

export function describeUndo(ctx: Context, { removal, restoredIds, keptIds, editedProposals }: UndoPlan): UndoPreview {
  const memories = ['knowledge', 'core'] as const;
  const added = messagesOfThreads(ctx, BOOKKEEPING, threadsOfImport(ctx, removal.importId));
  return {
    messages: listed(ctx, removal.blockIds, ['message']),
    memories: listed(ctx, removal.blockIds, memories),
    conversations: conversationsAmong(ctx, removal.threadIds),
    openItems: openItemsFrom(ctx, new Set([...removal.blockIds, ...removal.proposalIds])),
    restored: listed(ctx, restoredIds, memories),
    keptMemories: listed(ctx, keptIds, memories),
    keptMessages: listed(ctx, [...new Set(added).difference(new Set(removal.blockIds))], ['message']),
    keptProposals: editedProposals,
  };
}
