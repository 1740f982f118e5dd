import { MADE_WITHOUT_MODEL } from '#shared/memory.ts';
import type { Thread } from '#shared/thread.ts';
import { mendTree } from '../consolidation/index.ts';
import {
  type AnswerFacts,
  answersFromProjects,
  answersIn,
  BOOKKEEPING,
  chatIn,
  CLOSED,
  familyOf,
  findAnswer,
  findBlocks,
  getThread,
  instructionLines,
  loopRows,
  moveToScope,
  narrowNotes,
  pendingInThreadAfter,
  placeMessage,
  relistNotes,
  reminderRows,
  rootOf,
  sendersHeardBy,
  setEdits,
  setEpisodeScopes,
  setMessageScope,
  unlistLeftNotes,
  workingMemory,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { amend, findProposals } from '../review/index.ts';
import { updateThread } from '../threads/index.ts';
import { loadTurn } from './turn.ts';

/** Where words belong that were written with some projects' memories in view. */
export type Belonging = Pick<AnswerFacts, 'scope' | 'projects'>;

/** It drew on a project other than its thread's, so the thread's model does not read it. */
export function isForeign({ scope, projects }: Belonging, thread: Pick<Thread, 'scope'>): boolean {
  return thread.scope !== null && (projects > 1 || (projects === 1 && scope !== thread.scope));
}

/** A block has one scope, so what drew on two projects can be recalled in neither. */
export function fitsOneProject(belonging: Belonging, thread: Pick<Thread, 'scope'>): boolean {
  return belonging.projects <= 1 && !isForeign(belonging, thread);
}

function wholeFamilyIds(ctx: Context, thread: Thread): string[] {
  return familyOf(ctx, rootOf(ctx, thread).id).map(({ id }) => id);
}

/** Threads in no project can recall from any, and so can pass one's words to each other. */
function informantsOf(ctx: Context, thread: Thread, family: readonly string[]): string[] {
  if (thread.scope !== null) return [];
  const writers = workingMemory(ctx, ctx.clock.now(), chatIn(thread)).flatMap(({ threadId }) => threadId ?? []);
  return [...writers, ...sendersHeardBy(ctx, family)];
}

/** A chat is also given its project's instructions and what is due there, which are no blocks. */
function isToldOfProject(ctx: Context, { scope }: Thread, family: readonly string[]): boolean {
  if (scope === null) return false;
  const items = [...reminderRows(ctx, BOOKKEEPING, CLOSED.none), ...loopRows(ctx, BOOKKEEPING, CLOSED.none)];
  return (
    instructionLines(ctx, scope).length > 0 ||
    items.some((item) => item.scope === scope && !family.includes(item.source?.threadId ?? ''))
  );
}

/** By what a thread has been given now, and by all else that it could be repeating: earlier answers, forks and news. */
export function belongingOf(ctx: Context, threadId: string, givenIds: readonly string[]): Belonging {
  const thread = getThread(ctx, threadId);
  const family = wholeFamilyIds(ctx, thread);
  const heard = new Set([...family, ...informantsOf(ctx, thread, family)]);
  const inView = [
    ...givenIds,
    ...[...heard].flatMap((id) => (id === threadId ? [] : (loadTurn(ctx, id)?.givenIds ?? []))),
  ];
  // What was said in the conversation itself moves with it.
  const given = findBlocks(ctx, BOOKKEEPING, inView).filter((block) => !family.includes(block.threadId ?? ''));
  const earlier = answersFromProjects(ctx, BOOKKEEPING, heard).filter(
    (answer) => !isForeign(answer, thread) || givenIds.includes(answer.id),
  );
  const instructed = isToldOfProject(ctx, thread, family) ? [thread] : [];
  const scopes = new Set([...given, ...earlier, ...instructed].flatMap(({ scope }) => scope ?? []));
  const [scope = thread.scope] = scopes;
  return { scope, projects: Math.max(scopes.size, ...new Set(earlier.map(({ projects }) => projects))) };
}

/** Lists for recall the answers of a conversation and its forks that may be recalled as things stand, and no others. */
export function relist(ctx: Context, threadId: string): void {
  const thread = getThread(ctx, threadId);
  const family = familyOf(ctx, threadId).map(({ id }) => id);
  const answers = answersIn(ctx, BOOKKEEPING, family);
  const forksOf = (left: boolean): string[] =>
    answers.flatMap(({ position, forkIds }) => ((position === null) === left ? forkIds : []));
  const current = new Set(forksOf(false));
  const leftForks = new Set(
    forksOf(true).flatMap((id) => (current.has(id) ? [] : familyOf(ctx, id).map((fork) => fork.id))),
  );
  for (const answer of answers) {
    const isLeft = answer.position === null || leftForks.has(answer.threadId);
    const isRecallable = !thread.incognito && !answer.isBlank && answer.madeBy !== MADE_WITHOUT_MODEL;
    const listed = isRecallable && !isLeft && fitsOneProject(answer, thread);
    if (listed === (answer.status === 'unlisted'))
      placeMessage(ctx, { ...answer, status: listed ? 'active' : 'unlisted' });
  }
  const tasksOfForks = (left: boolean): string[] =>
    answers
      .filter((answer) => answer.threadId !== threadId && leftForks.has(answer.threadId) === left)
      .flatMap(({ id }) => findAnswer(ctx, id)?.askedIds ?? []);
  // A fork's notes rest on its task, which stays in the fork's own line.
  unlistLeftNotes(ctx, { ids: tasksOfForks(true) });
  relistNotes(ctx, { ids: tasksOfForks(false) });
  mendTree(ctx, threadId);
}

/** Pending proposals follow the words that they came from. A change to a memory keeps that memory's scope. */
export function moveProposals(ctx: Context, ids: readonly string[], from: string | null, to: string | null): void {
  if (from === to) return;
  for (const { id, change, edits, sources, reason } of findProposals(ctx, BOOKKEEPING, ids)) {
    if (change.kind !== 'create' && change.kind !== 'loop') continue;
    if (change.draft.scope === from) amend(ctx, id, { draft: { ...change.draft, scope: to }, sources, reason });
    if (edits)
      setEdits(
        ctx,
        edits.map((draft) => (draft.scope === from ? { ...draft, scope: to } : draft)),
        id,
      );
  }
}

/** Puts a thread and its forks in a project, with all that was said in them but the answers that drew on another. */
export function moveFamily(ctx: Context, threadId: string, scope: string | null): void {
  const family = familyOf(ctx, threadId).map(({ id }) => id);
  const tied = answersFromProjects(ctx, BOOKKEEPING, family);
  for (const id of family) {
    updateThread(ctx, id, { scope });
    moveToScope(ctx, { threadId: id, scope });
  }
  for (const answer of tied) setMessageScope(ctx, answer.scope, answer.id);
  if (scope !== null) narrowNotes(ctx, BOOKKEEPING, scope, family);
  // Its episodes tell of those answers.
  else if (tied[0]) setEpisodeScopes(ctx, tied[0].scope, threadId);
}

/** The one way in which a conversation changes its project. */
export function moveToProject(ctx: Context, { id, scope: from }: Thread, scope: string | null): void {
  if (scope === from) return;
  moveFamily(ctx, id, scope);
  moveProposals(ctx, pendingInThreadAfter(ctx, BOOKKEEPING, id, 0), from, scope);
  relist(ctx, id);
}
