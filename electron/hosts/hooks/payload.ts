import type { Input } from '#shared/api/index.ts';
import { LIMITS } from '#shared/limits.ts';

type HookMethod = 'hooks.start' | 'hooks.prompt' | 'hooks.tool' | 'hooks.transcript';
export type HookCall = { [Name in HookMethod]: { name: Name; input: Input<Name> } }[HookMethod];

export const HOOK_EVENTS = [
  'SessionStart',
  'UserPromptSubmit',
  'PostToolUse',
  'PostToolUseFailure',
  'Stop',
  'PreCompact',
  'SessionEnd',
] as const;
export type HookEvent = (typeof HOOK_EVENTS)[number];

const CUE_CHARS = 2000;

/** Read by hand: loading zod would take a third of the time that a prompt's hook has. */
function textAt(value: unknown, key: string): string | undefined {
  const field: unknown = typeof value === 'object' && value !== null ? Reflect.get(value, key) : undefined;
  return typeof field === 'string' && field !== '' ? field : undefined;
}

/** `SessionStart` and `session-start` are the same event. With none named, the payload says. */
export function eventOf(named: string | undefined, payload: object): HookEvent | undefined {
  const wanted = (named ?? textAt(payload, 'hook_event_name'))?.replace(/[-_]/g, '').toLowerCase();
  return HOOK_EVENTS.find((event) => event.toLowerCase() === wanted);
}

/** What an event asks of the engine; null where there is nothing to do. */
export function callFor(event: HookEvent, payload: object, env: NodeJS.ProcessEnv): HookCall | null {
  // The working folder follows each `cd`; the project's stays put.
  const cwd = textAt(env, 'CLAUDE_PROJECT_DIR') ?? textAt(payload, 'cwd');
  const session = { sessionId: textAt(payload, 'session_id') ?? 'unknown', cwd };
  if (event === 'SessionStart') return { name: 'hooks.start', input: session };
  if (event === 'UserPromptSubmit') {
    const prompt = textAt(payload, 'prompt');
    return prompt ? { name: 'hooks.prompt', input: { ...session, prompt: prompt.slice(0, CUE_CHARS) } } : null;
  }
  if (event === 'PostToolUse' || event === 'PostToolUseFailure') {
    const tool = textAt(payload, 'tool_name');
    if (!tool || Reflect.get(payload, 'is_interrupt') === true) return null;
    const toolInput: unknown = Reflect.get(payload, 'tool_input');
    const detail = ['command', 'file_path', 'pattern', 'url'].map((key) => textAt(toolInput, key)).find(Boolean) ?? '';
    const error =
      event === 'PostToolUse' ? null : (textAt(payload, 'error') ?? 'no reason given').slice(0, LIMITS.cueChars);
    return { name: 'hooks.tool', input: { ...session, tool, detail: detail.slice(0, LIMITS.cueChars), error } };
  }
  const path = textAt(payload, 'transcript_path');
  return path ? { name: 'hooks.transcript', input: { ...session, path, ended: event === 'SessionEnd' } } : null;
}
