import type { Session, Visitor } from '#shared/api/clients.ts';
import type { Input } from '#shared/api/index.ts';
import { LIMITS } from '#shared/limits.ts';
import { codexExitCode } from './codex-exit.ts';

type HookMethod = 'hooks.start' | 'hooks.prompt' | 'hooks.tool' | 'hooks.transcript';
export type HookCall = { [Name in HookMethod]: { name: Name; input: Input<Name> } }[HookMethod];

export const HOOK_EVENTS = [
  'SessionStart',
  'UserPromptSubmit',
  'PostToolUse',
  'PostToolUseFailure',
  'Stop',
  'SubagentStop',
  'PreCompact',
  'PostCompact',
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

/** Before hooks said whose they were, all were Claude Code's. */
export function visitorFor({ input }: HookCall, env: NodeJS.ProcessEnv): Visitor {
  const named = textAt(env, 'REVERIE_CLIENT');
  return { client: named ?? 'claude-code', connected: named !== undefined, folder: input.cwd };
}

/** Its start says what failed, and its end says why. */
function clipped(text: string, chars: number): string {
  return text.length <= chars ? text : `${text.slice(0, chars / 2 - 1)}\n${text.slice(-chars / 2)}`;
}

/** Null for a success. Undefined where it cannot be told, since a failure that passed for a success would settle itself. */
function errorOf(event: HookEvent, payload: object, isCodex: boolean): string | null | undefined {
  if (event === 'PostToolUseFailure') return textAt(payload, 'error') ?? 'no reason given';
  if (!isCodex || textAt(payload, 'tool_name') !== 'Bash') return null;
  const code = codexExitCode(textAt(payload, 'transcript_path'), textAt(payload, 'tool_use_id'));
  if (code === null) return undefined;
  return code === 0 ? null : `Exit code ${code}\n${textAt(payload, 'tool_response') ?? ''}`;
}

function toolCall(event: HookEvent, payload: object, session: Session, isCodex: boolean): HookCall | null {
  const tool = textAt(payload, 'tool_name');
  if (!tool || Reflect.get(payload, 'is_interrupt') === true) return null;
  const toolInput: unknown = Reflect.get(payload, 'tool_input');
  const detail = ['command', 'file_path', 'pattern', 'url'].map((key) => textAt(toolInput, key)).find(Boolean) ?? '';
  const error = errorOf(event, payload, isCodex);
  if (error === undefined) return null;
  return {
    name: 'hooks.tool',
    input: {
      ...session,
      tool,
      detail: detail.slice(0, LIMITS.cueChars),
      error: error && clipped(error, LIMITS.cueChars),
    },
  };
}

function saidAt(event: HookEvent, payload: object): Input<'hooks.transcript'>['said'] {
  const whole = textAt(payload, event === 'PostCompact' ? 'compact_summary' : 'last_assistant_message');
  if (whole === undefined) return undefined;
  const text = clipped(whole, LIMITS.messageChars);
  if (event === 'SubagentStop') return { kind: 'report', text, by: textAt(payload, 'agent_type') };
  return { kind: event === 'PostCompact' ? 'summary' : 'answer', text };
}

/** What an event asks of the engine; null where there is nothing to do. */
export function callFor(event: HookEvent, payload: object, env: NodeJS.ProcessEnv): HookCall | null {
  const isCodex = env.REVERIE_CLIENT === 'codex';
  // The working folder follows each `cd`; the project's stays put. Codex may have been started from inside Claude Code.
  const cwd = (isCodex ? undefined : textAt(env, 'CLAUDE_PROJECT_DIR')) ?? textAt(payload, 'cwd');
  const session = { sessionId: textAt(payload, 'session_id') ?? 'unknown', cwd };
  if (event === 'SessionStart') return { name: 'hooks.start', input: session };
  if (event === 'UserPromptSubmit') {
    const prompt = textAt(payload, 'prompt');
    return prompt ? { name: 'hooks.prompt', input: { ...session, prompt: prompt.slice(0, CUE_CHARS) } } : null;
  }
  if (event === 'PostToolUse' || event === 'PostToolUseFailure') return toolCall(event, payload, session, isCodex);
  // One with no type is the client's own helper, such as the one that suggests the next prompt.
  if (event === 'SubagentStop' && !textAt(payload, 'agent_type')) return null;
  const path = textAt(payload, 'transcript_path');
  if (!path) return null;
  return {
    name: 'hooks.transcript',
    input: { ...session, path, ended: event === 'SessionEnd', said: saidAt(event, payload) },
  };
}
