import { readFileSync, writeSync } from 'node:fs';
import type { Visitor } from '#shared/api/clients.ts';
import { toFailure } from '#shared/errors.ts';
import { leaveInInbox } from '../../adapters/data-folder/inbox.ts';
import { connectSocket } from '../socket/connect.ts';
import { locate } from '../wiring/paths.ts';
import { callFor, eventOf, type HookCall, visitorFor } from './payload.ts';

/** Someone is waiting for a briefing, so an app that is busy is given up on. */
const APP_PATIENCE_MS = 1200;
const DEADLINE_MS = { briefing: 3000, intake: 20_000 } as const;
/** Once it has answered, for whatever is still open. */
const LINGER_MS = 200;
/** Input, output and error. The stream objects for them take milliseconds to make. */
const STREAM = { input: 0, output: 1, error: 2 } as const;

const textOf = (result: unknown): string => (typeof result === 'string' ? result : '');

/** A last resort: `process.exit` can hang for good while V8 compiles in the background (nodejs/node#54918). */
function exitIfStillRunningIn(ms: number): void {
  setTimeout(() => process.exit(0), ms).unref();
}

function isBriefing({ name }: HookCall): boolean {
  return name === 'hooks.start' || name === 'hooks.prompt';
}

/** Null when no app is running, or it has not answered in time. */
async function askApp(storeFile: string, visitor: Visitor, call: HookCall): Promise<string | null> {
  const app = await connectSocket(storeFile, visitor);
  if (!app) return null;
  const asked = app.call(call.name, call.input).then(textOf);
  const patience = (): Promise<null> => new Promise((resolve) => setTimeout(resolve, APP_PATIENCE_MS, null).unref());
  return (isBriefing(call) ? Promise.race([asked, patience()]) : asked).finally(() => app.close());
}

async function respond(env: NodeJS.ProcessEnv, named: string | undefined): Promise<void> {
  const payload: unknown = JSON.parse(readFileSync(STREAM.input, 'utf8').trim() || '{}');
  if (typeof payload !== 'object' || payload === null) return;
  const hookEventName = eventOf(named, payload);
  const call = hookEventName && callFor(hookEventName, payload, env);
  if (!call) return;
  exitIfStillRunningIn(isBriefing(call) ? DEADLINE_MS.briefing : DEADLINE_MS.intake);
  const paths = locate(env);
  const visitor = visitorFor(call, env);
  // A session's last turns have no later hook to bring them, so word of them outlives a busy store or the deadline.
  // The word holds no text, which would lie there unmasked.
  const delivered =
    call.name === 'hooks.transcript' ? leaveInInbox(paths.scratchFolder, { ...call.input, said: undefined }) : null;
  // Each step loads more code than the one before, and most hooks stop at the first or the second.
  const additionalContext =
    (await askApp(paths.storeFile, visitor, call)) ??
    (await (await import('./hook-reader.ts')).answerByReading(paths, visitor, call)) ??
    textOf(await (await import('./hook-writer.ts')).callOwnEngine(env, visitor, call));
  if (additionalContext)
    writeSync(STREAM.output, `${JSON.stringify({ hookSpecificOutput: { hookEventName, additionalContext } })}\n`);
  delivered?.();
}

/** Whatever happens it exits 0, and soon: a memory must never block or fail its host. */
export async function runHook(env: NodeJS.ProcessEnv, event: string | undefined): Promise<void> {
  await respond(env, event).catch((error: unknown) =>
    writeSync(STREAM.error, `Reverie: ${toFailure(error).message}\n`),
  );
  exitIfStillRunningIn(LINGER_MS);
}
