import type { Activity } from '#shared/api/chat.ts';
import { ReverieError } from '#shared/errors.ts';
import { MINUTE, SECOND } from '#shared/time.ts';
import { type Context, perEngine } from '../kernel/index.ts';
import type { ModelInfo, ModelRequest } from '../ports/language-model.ts';
import { estimatePrompt } from './estimate.ts';

const PATIENCE_MS = MINUTE;
/** A small model on a laptop's processor, which may have to be loaded first. An estimate, and never measured on one. */
const READING = { leastMs: 2 * MINUTE, msPerToken: 50, mostMs: 10 * MINUTE } as const;
/** After this much silence, the user is told what is being waited for. */
const NOTICED_MS = 4 * SECOND;
/** A longer gap between ticks is a machine that slept, or a clock that was set, and not the model's doing. */
const LONGEST_TICK_MS = 5 * SECOND;

/** A call that is under way. */
interface Watched {
  threadId: string | undefined;
  info: ModelInfo;
  stage: 'locked' | 'sent' | 'answering';
  silentMs: number;
  readingMs: number;
  abort: AbortController;
  onTick: (() => void) | undefined;
}

export interface Watch {
  /** Fires, with the error to report, when the model has been silent for too long. */
  signal: AbortSignal;
  heard: () => void;
  locked: (locked: boolean) => void;
  end: () => void;
}

const watched = perEngine(() => new Set<Watched>());

function patienceOf({ info, stage, readingMs }: Watched): number {
  return info.local && stage === 'sent' ? readingMs : PATIENCE_MS;
}

function givenUp(call: Watched): ReverieError {
  const minutes = Math.round(patienceOf(call) / MINUTE);
  const long = minutes === 1 ? 'a minute' : `${minutes} minutes`;
  const messages = {
    locked: `The keychain has not given up the API key in ${long}. Unlock it, then try again.`,
    sent: `${call.info.model} has sent nothing for ${long}. Check the network or its server, then try again.`,
    answering: `${call.info.model} stopped in the middle of its reply, and has sent nothing for ${long}. Try again.`,
  };
  return new ReverieError('unavailable', messages[call.stage]);
}

export function watchCall(
  ctx: Context,
  request: ModelRequest,
  about: Pick<Watched, 'threadId' | 'info' | 'onTick'>,
): Watch {
  const tokens = about.info.local ? estimatePrompt(request) : 0;
  const readingMs = Math.min(READING.leastMs + tokens * READING.msPerToken, READING.mostMs);
  const call: Watched = { ...about, stage: 'sent', silentMs: 0, readingMs, abort: new AbortController() };
  watched(ctx).add(call);
  return {
    signal: call.abort.signal,
    heard() {
      call.stage = 'answering';
      call.silentMs = 0;
      // A local model takes its calls in turn, so while it answers one, those behind it are not being ignored.
      if (call.info.local) for (const other of watched(ctx)) if (other.stage === 'sent') other.silentMs = 0;
    },
    locked(locked) {
      call.stage = locked ? 'locked' : 'sent';
      call.silentMs = 0;
    },
    end: () => void watched(ctx).delete(call),
  };
}

/** At each of the host's ticks: gives up on the calls that have been silent for too long. */
export function watchCalls(ctx: Context, elapsedMs: number): void {
  for (const call of watched(ctx)) {
    call.silentMs += Math.max(0, Math.min(elapsedMs, LONGEST_TICK_MS));
    if (call.silentMs >= patienceOf(call)) call.abort.abort(givenUp(call));
    else call.onTick?.();
  }
}

/** What a thread's call is doing; null if it has none under way in this host. */
export function callActivity(ctx: Context, threadId: string, writing: boolean): Activity | null {
  const call = [...watched(ctx)].find((one) => one.threadId === threadId);
  if (!call) return null;
  if (call.silentMs < NOTICED_MS) return { words: writing ? 'Writing' : 'Thinking', stalled: false, givesUpInMs: null };
  const { model, local } = call.info;
  const words = {
    locked: 'Waiting for the keychain to unlock the API key',
    sent: local ? `Waiting for ${model} to read the conversation` : `Waiting for ${model} to answer`,
    answering: `Waiting for ${model} to go on`,
  };
  return { words: words[call.stage], stalled: true, givesUpInMs: patienceOf(call) - call.silentMs };
}
