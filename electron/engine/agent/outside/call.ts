import type { ToolStep } from '#shared/api/chat.ts';
import { ReverieError, toFailure } from '#shared/errors.ts';
import { findToolCall, findThread, setCallState, type StoredCall } from '../../data/index.ts';
import { clipToTokens, type Context, element, perEngine, preview, type Run } from '../../kernel/index.ts';
import type { ToolSpec } from '../../ports/language-model.ts';
import type { ToolOutput } from '../../ports/tool-servers.ts';
import { safeToStore } from '../../secrets/index.ts';
import { recordStep } from '../steps.ts';
import { type AgentTool, defineTool, type ToolCall } from '../tools/tool.ts';
import { saveTurn, type Turn } from '../turn.ts';
import { Arguments, openCalls, type OutsideCall, storedCall } from './approvals.ts';
import { keepMedia } from './media.ts';
import { type OutsideTool, permissionOf } from './offer.ts';

/** A call that has been sent. */
interface Flight {
  /** Its output, or why there is none. */
  ended: Promise<ToolOutput | string>;
  abort: AbortController;
}

const DETAIL_CHARS = 160;
const DECLINED = 'The user said no, so this was not run. Do not try it again unless they ask.';
const UNKNOWN = 'It may or may not have taken effect. Do not repeat it unasked: check, or tell the user.';

/** So that a thread which loses its slot in mid-call finds the result when it resumes, if that is in this host. */
const flights = perEngine(() => new Map<string, Flight>());

function endFlight(ctx: Context, id: string): void {
  flights(ctx).get(id)?.abort.abort();
  flights(ctx).delete(id);
}

function unlessAborted<Value>(work: Promise<Value>, signal: AbortSignal): Promise<Value> {
  const { promise, resolve, reject } = Promise.withResolvers<Value>();
  const stop = (): void => reject(new ReverieError('cancelled', 'The thread was stopped.'));
  if (signal.aborted) stop();
  signal.addEventListener('abort', stop);
  void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', stop));
  return promise;
}

function inALine(input: OutsideCall['input']): string {
  return Object.values(input)
    .map((value) => (typeof value === 'string' ? value : JSON.stringify(value)))
    .join(', ');
}

function stepFor({ tool: { server, tool }, input }: OutsideCall): Omit<ToolStep, 'failed'> {
  return {
    server,
    tool,
    detail: preview(safeToStore(inALine(input)), DETAIL_CHARS),
    input: JSON.stringify(input, null, 2),
  };
}

/** That it has started is in the store before it is sent, so no later run sends it again, and Stop does not hide it. */
async function send(ctx: Context, run: Run, turn: Turn, id: string, call: OutsideCall): Promise<Flight> {
  const { tool, input } = call;
  const connection = await unlessAborted(ctx.toolServers.connect(tool.server), run.signal).catch((error: unknown) => {
    ctx.announce(['machine']);
    throw new ReverieError('unavailable', `This was not run, as its server did not start. ${toFailure(error).message}`);
  });
  await ctx.writable();
  run.commit(() => {
    setCallState(ctx, 'started', id);
    recordStep(ctx, run.thread, turn, { ...stepFor(call), unfinished: true }, null);
    saveTurn(ctx, run.thread.id, turn);
  });
  for (const other of flights(ctx).keys()) if (!findToolCall(ctx, other)?.turnId) endFlight(ctx, other);
  const abort = new AbortController();
  const ended = connection.call(tool.tool, input, abort.signal).catch((error: unknown) => toFailure(error).message);
  flights(ctx).set(id, { ended, abort });
  return { ended, abort };
}

async function outputOf(
  ctx: Context,
  run: Run,
  turn: Turn,
  stored: StoredCall,
  call: OutsideCall,
): Promise<ToolOutput> {
  const { id, state } = stored;
  if (state === 'allowed' && permissionOf(ctx, call.tool) === 'off')
    throw new ReverieError('forbidden', 'This was not run, as the user has switched the tool off.');
  const flight = state === 'allowed' ? await send(ctx, run, turn, id, call) : flights(ctx).get(id);
  if (!flight) throw new ReverieError('unavailable', `Reverie was stopped while this was running. ${UNKNOWN}`);
  const ended = await unlessAborted(flight.ended, run.signal).catch((error: unknown) => {
    if (findThread(ctx, run.thread.id)?.state !== 'suspended') endFlight(ctx, id);
    throw error;
  });
  if (typeof ended === 'string') {
    endFlight(ctx, id);
    throw new ReverieError('unavailable', `The server gave no result. ${ended} ${UNKNOWN}`);
  }
  return ended;
}

async function runCall(setting: ToolCall, run: Run, turn: Turn): Promise<string> {
  const { ctx, thread, callId, tokens, show } = setting;
  // What is sent is read from where the user's question was, so a second call under one id gets nothing by it.
  const call = openCalls(turn).find((open) => open.callId === callId);
  const stored = storedCall(ctx, thread.id, turn, callId);
  if (!call || !stored || stored.state === 'asked')
    throw new ReverieError('forbidden', 'This was not run, as nobody has allowed it.');
  show(stepFor(call));
  if (stored.state === 'declined') {
    show({ declined: true });
    return DECLINED;
  }
  const output = await outputOf(ctx, run, turn, stored, call);
  const text = [safeToStore(output.text), ...(await keepMedia(setting, turn, stored, output.media))].join('\n').trim();
  await ctx.writable();
  run.commit(() => setCallState(ctx, 'answered', stored.id));
  endFlight(ctx, stored.id);
  show({ output: text });
  const result = element('result', { from: call.tool.server }, clipToTokens(text, tokens));
  if (output.isError) throw new ReverieError('request-refused', result);
  return result;
}

export function specOf({ name, description, jsonSchema }: OutsideTool): ToolSpec {
  return { name, description, input: Arguments, jsonSchema };
}

/** The loop runs it only once `holdForApproval` no longer holds it. */
export function asAgentTool(run: Run, turn: Turn, tool: OutsideTool): AgentTool {
  return defineTool({
    ...specOf(tool),
    input: Arguments,
    detail: inALine,
    run: (setting) => runCall(setting, run, turn),
  });
}
