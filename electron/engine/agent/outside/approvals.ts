import { z } from 'zod';
import type { Activity } from '#shared/api/chat.ts';
import { type Approval, AWAITING_VERDICT, type Caution, type Verdict } from '#shared/api/tools.ts';
import { ReverieError } from '#shared/errors.ts';
import type { Thread } from '#shared/thread.ts';
import {
  anyPrivateAmong,
  askedCalls,
  callsInTurn,
  familyOf,
  findToolCall,
  getThread,
  insertToolCall,
  lastMessageBy,
  privacyOf,
  ranUnseen,
  rootOf,
  setCallState,
  type StoredCall,
  THE_USER,
} from '../../data/index.ts';
import { type Context, newId } from '../../kernel/index.ts';
import { callsWithoutResult } from '../../models/index.ts';
import { privateWordsIn } from '../../privacy/index.ts';
import { isUnfinished, wakeThread } from '../../threads/index.ts';
import { loadTurn, type Turn } from '../turn.ts';
import { type OutsideTool, permissionOf } from './offer.ts';

/** Only the server knows what else its arguments must be. */
export const Arguments = z.looseObject({});

export interface OutsideCall {
  callId: string;
  tool: OutsideTool;
  input: Record<string, unknown>;
}

/** Those in the model's last step that have no result yet, in its order. */
export function openCalls(turn: Turn): OutsideCall[] {
  return callsWithoutResult(turn).flatMap((call) => {
    const [tool, input] = [turn.outside?.find(({ name }) => name === call.name), Arguments.safeParse(call.input).data];
    return tool && input ? { callId: call.id, tool, input } : [];
  });
}

export function storedCall(ctx: Context, threadId: string, turn: Turn, id: string): StoredCall | undefined {
  return callsInTurn(ctx, threadId).find(({ step, callId }) => step === turn.modelCalls && callId === id);
}

function textOf(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String(value);
  return (Array.isArray(value) ? value : Object.entries(value).flat()).map(textOf).join('\n');
}

/** The names of the arguments are the server's own. */
function privateWordsOf(ctx: Context, thread: Thread, { input }: OutsideCall): string[] {
  return privateWordsIn(ctx, thread.id, textOf(Object.values(input)));
}

function cautionFor(ctx: Context, thread: Thread, turn: Turn, call: OutsideCall): Caution | null {
  if (ranUnseen(ctx, turn.askedIds, call.tool.name)) return 'repeat';
  if (thread.incognito) return 'incognito';
  if (privacyOf(ctx, thread.id)) return 'private';
  const hasPrivateInView = anyPrivateAmong(ctx, [`in:${thread.id}`, ...turn.givenIds]);
  return hasPrivateInView && privateWordsOf(ctx, thread, call).length > 0 ? 'borrowed' : null;
}

/** The one way in which a call gets a row: `allowed` if its tool always is, and otherwise `asked`. */
function admit(ctx: Context, thread: Thread, turn: Turn, open: OutsideCall): StoredCall {
  const { callId, tool } = open;
  const caution = cautionFor(ctx, thread, turn, open);
  const permission = permissionOf(ctx, tool);
  const call: StoredCall = {
    id: newId(ctx.random, 'ask'),
    askedId: turn.askedIds[0] ?? '',
    turnId: thread.id,
    step: turn.modelCalls,
    callId,
    tool: tool.name,
    state: permission === 'off' ? 'declined' : permission === 'always' && caution === null ? 'allowed' : 'asked',
    caution,
    askedAt: ctx.clock.now(),
  };
  insertToolCall(ctx, call);
  return call;
}

/**
 * Asks about the next call that needs it, and gives the ids of those that must wait: that one, and all after it, since
 * a later call may count on an earlier one. It needs a transaction.
 */
export function holdForApproval(ctx: Context, thread: Thread, turn: Turn): string[] {
  const calls = openCalls(turn);
  const first = calls.findIndex(
    (call) => (storedCall(ctx, thread.id, turn, call.callId) ?? admit(ctx, thread, turn, call)).state === 'asked',
  );
  return first === -1 ? [] : calls.slice(first).map(({ callId }) => callId);
}

function approvalOf(ctx: Context, { id, turnId, callId, caution, askedAt }: StoredCall): Approval | undefined {
  const turn = turnId === null ? undefined : loadTurn(ctx, turnId);
  const call = turn && openCalls(turn).find((open) => open.callId === callId);
  if (turnId === null || !call) return undefined;
  const thread = getThread(ctx, turnId);
  const { server, tool } = call.tool;
  const conversationId = rootOf(ctx, thread).id;
  const from = { threadId: thread.id, threadTitle: thread.title, conversationId };
  const privateWords = caution === 'borrowed' ? privateWordsOf(ctx, thread, call) : [];
  return { id, ...from, server, tool, arguments: call.input, caution, privateWords, askedAt };
}

export function listApprovals(ctx: Context, threadId: string | undefined): { approvals: Approval[]; atRest: boolean } {
  const family = threadId === undefined ? null : familyOf(ctx, threadId);
  const approvals = askedCalls(ctx)
    .filter(({ turnId }) => family?.some(({ id }) => id === turnId) ?? true)
    .flatMap((call) => approvalOf(ctx, call) ?? []);
  const threads = family ?? approvals.flatMap(({ conversationId }) => familyOf(ctx, conversationId));
  return { approvals, atRest: threads.filter(isUnfinished).every(({ state }) => state === 'waiting') };
}

/** It is unfinished, and would not only wait until the user has answered a question. */
export function isAtWork(ctx: Context, thread: Thread): boolean {
  if (!isUnfinished(thread)) return false;
  const { approvals, atRest } = listApprovals(ctx, thread.id);
  return approvals.length === 0 || !atRest;
}

export function answerApproval(
  ctx: Context,
  id: string,
  verdict: Verdict,
): { threadId: string; messageId: string | null } {
  return ctx.store.transaction(() => {
    const call = findToolCall(ctx, id);
    const approval = call?.state === 'asked' && approvalOf(ctx, call);
    if (!approval)
      throw new ReverieError('not-found', 'That call is not waiting: it has been answered, or its reply has ended.');
    const { threadId, conversationId, server, tool, caution } = approval;
    if (verdict === 'always' && caution !== null)
      throw new ReverieError('invalid-input', 'This call can only be allowed once, or declined.');
    setCallState(ctx, verdict === 'no' ? 'declined' : 'allowed', id);
    wakeThread(ctx, threadId);
    if (verdict === 'always') {
      ctx.toolServers.permit(server, tool, 'always');
      ctx.announce(['machine']);
    }
    return { threadId: conversationId, messageId: lastMessageBy(ctx, THE_USER, conversationId, 'user')?.id ?? null };
  });
}

/** For a user who is elsewhere. The system may keep a notification, so an incognito thread raises none. */
export function tellIfAsking(ctx: Context, thread: Thread): void {
  const [asking] = listApprovals(ctx, thread.id).approvals.filter(({ threadId }) => threadId === thread.id);
  if (!asking || thread.incognito) return;
  const title = `Allow ${asking.tool} from ${asking.server}?`;
  ctx.emit({ type: 'notice', title, threadId: asking.conversationId, desktop: true });
}

/** What a reply is doing, if that is to do with another program's tool. */
export function toolActivity(ctx: Context, thread: Thread, turn: Turn | undefined): Activity | null {
  const [call] = turn ? openCalls(turn) : [];
  const state = turn && call && storedCall(ctx, thread.id, turn, call.callId)?.state;
  if (state === 'asked') return { words: AWAITING_VERDICT, stalled: true, givesUpInMs: null };
  if (!call || thread.state !== 'running') return null;
  return { words: `Using ${call.tool.tool} from ${call.tool.server}`, stalled: false, givesUpInMs: null };
}
