/** Token counts are estimates, and dense text takes far more than they say. */
const USABLE_SHARE = 0.65;
/** Reverie's own tools, as a request carries them. */
const TOOL_LIST_TOKENS = 2200;
const LEAST_ROOM = 400;
/** The most that the user's own tools may take: of the window, and of what it has left for the conversation. */
const OUTSIDE_TOOLS = { ofWindow: 0.15, ofRoom: 0.5 } as const;
/** However large the window, a turn's cost stays bounded. */
const MOST = { reply: 8000, newest: 50_000, history: 60_000, attached: 120_000, toolResult: 6000 } as const;
/** The room for files moves in so many steps, so that most turns cut a long one where the last did, and it caches. */
const ATTACHED_STEPS = 8;

export interface Budget {
  recalled: number;
  newest: number;
  history: number;
  situation: number;
  unconfirmed: number;
  recent: number;
  /** For attached files, given the tokens that the messages took. */
  attached: (spoken: number) => number;
}

export function replyTokens(window: number): number {
  return Math.min(MOST.reply, Math.floor(window / 8));
}

export function toolResultTokens(window: number): number {
  return Math.min(MOST.toolResult, Math.floor(window / 16));
}

function roomIn(window: number, fixedTokens: number): number {
  return Math.max(LEAST_ROOM, window * USABLE_SHARE - fixedTokens - TOOL_LIST_TOKENS);
}

export function outsideToolTokens(window: number, systemTokens: number): number {
  const spare = roomIn(window, systemTokens) - LEAST_ROOM;
  return Math.min(window * OUTSIDE_TOOLS.ofWindow, spare * OUTSIDE_TOOLS.ofRoom);
}

/** `fixedTokens` are those of the system prompt and of the user's own tools. */
export function shareWindow(window: number, fixedTokens: number, recalledSetting: number): Budget {
  const room = roomIn(window, fixedTokens);
  const share = (part: number, most: number): number => Math.min(most, Math.floor(room * part));
  const shares = {
    recalled: share(0.26, recalledSetting),
    newest: share(0.24, MOST.newest),
    history: share(0.33, MOST.history),
    situation: share(0.05, 1500),
    unconfirmed: share(0.07, 1500),
    recent: share(0.05, 700),
  };
  const forMessages = room - shares.recalled - shares.situation - shares.unconfirmed - shares.recent;
  const step = Math.floor(room / ATTACHED_STEPS);
  const spare = (spoken: number): number => Math.floor(Math.max(0, forMessages - spoken) / step) * step;
  return { ...shares, attached: (spoken) => Math.min(MOST.attached, spare(spoken)) };
}
