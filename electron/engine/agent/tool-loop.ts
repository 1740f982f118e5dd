import { ReverieError, toFailure } from '#shared/errors.ts';
import { clipToTokens, type Context, element, preview, type Run } from '../kernel/index.ts';
import { settleRetries, takeNote } from '../memory/index.ts';
import type { ToolCallPart } from '../ports/language-model.ts';
import { safeToStore } from '../secrets/index.ts';
import { isUnfinished } from '../threads/index.ts';
import { reportText, takeReport, unreportedForks } from './forks/reports.ts';
import { toolsNamed } from './tools/index.ts';
import type { Write } from './tools/tool.ts';
import { openCalls, saveTurn, type Turn } from './turn.ts';

const DETAIL_CHARS = 160;

function addResult(turn: Turn, callId: string, text: string, isError: boolean): void {
  turn.results.push({ type: 'tool-result', callId, text: safeToStore(text), isError });
}

function retrySubject({ thread }: Run, call: ToolCallPart): string {
  return `${thread.id}:${call.name}`;
}

function recordSuccess(
  ctx: Context,
  run: Run,
  turn: Turn,
  call: ToolCallPart,
  detail: string,
  done: string | Write,
): void {
  const text = typeof done === 'string' ? done : done();
  if (text !== null) addResult(turn, call.id, text, false);
  turn.steps.push({ tool: call.name, detail, failed: false });
  settleRetries(ctx, retrySubject(run, call));
  saveTurn(ctx, run.thread.id, turn);
}

function recordFailure(ctx: Context, run: Run, turn: Turn, call: ToolCallPart, detail: string, message: string): void {
  const { id, scope, incognito } = run.thread;
  addResult(turn, call.id, message, true);
  turn.steps.push({ tool: call.name, detail, failed: true });
  if (!incognito) {
    const text = preview(`The tool ${call.name} failed${detail && ` on "${detail}"`}: ${message}`, 500);
    const sources = turn.askedIds.map((blockId) => ({ blockId, quote: null }));
    takeNote(ctx, { type: 'retry', origin: 'agent', text, scope, sources, subject: retrySubject(run, call) });
  }
  saveTurn(ctx, id, turn);
}

async function runCall(ctx: Context, run: Run, turn: Turn, call: ToolCallPart, tokens: number): Promise<void> {
  let detail = '';
  try {
    const tool = toolsNamed(turn.tools).find(({ name }) => name === call.name);
    if (!tool) throw new ReverieError('not-found', `There is no tool ${preview(call.name, 60)}.`);
    const prepared = tool.prepare(call.input);
    detail = preview(safeToStore(prepared.detail), DETAIL_CHARS);
    const done = await prepared.run({ ctx, thread: run.thread, turn, callId: call.id, signal: run.signal, tokens });
    run.commit(() => recordSuccess(ctx, run, turn, call, detail, done));
  } catch (error) {
    // If the run has lost its thread this commit throws too, and the call is left for whoever resumes it.
    run.commit(() => recordFailure(ctx, run, turn, call, detail, toFailure(error).message));
  }
}

function collectAwaitedForks(ctx: Context, threadId: string, turn: Turn, tokens: number): void {
  for (const fork of unreportedForks(ctx, threadId)) {
    if (fork.callId === null || isUnfinished(fork) || !turn.forkIds.includes(fork.id)) continue;
    const report = takeReport(ctx, fork);
    turn.givenIds.push(...report.citedIds);
    addResult(
      turn,
      fork.callId,
      element('result', {}, clipToTokens(reportText(report), tokens)),
      fork.state !== 'done',
    );
  }
  saveTurn(ctx, threadId, turn);
}

/** Runs each open call that has not been started, and says whether all now have results: a fork may still be at work. */
export async function runOpenCalls(ctx: Context, run: Run, turn: Turn, tokens: number): Promise<boolean> {
  const awaited = unreportedForks(ctx, run.thread.id)
    .filter((fork) => turn.forkIds.includes(fork.id))
    .map((fork) => fork.callId);
  for (const call of openCalls(turn)) if (!awaited.includes(call.id)) await runCall(ctx, run, turn, call, tokens);
  run.commit(() => collectAwaitedForks(ctx, run.thread.id, turn, tokens));
  return openCalls(turn).length === 0;
}
