import { isDeepStrictEqual } from 'node:util';
import { parse, stringify } from 'smol-toml';
import { z } from 'zod';
import type { ClientName } from '#shared/api/connect.ts';
import { powerShellLine, type SelfCommand, shellWords } from '../desktop/command.ts';
import { HOOK_EVENTS, type HookEvent } from '../hooks/payload.ts';
import { readAt, removeAt, writeAt } from './json-file.ts';
import { HOOK_ENTRY, hookLaunch, mcpLaunch } from './launch.ts';

/** A settings file's text with Reverie in it, or out of it. It throws if the file is not of the expected shape. */
export type Edit = (text: string, connected: boolean, client: ClientName, env: NodeJS.ProcessEnv) => string;

const SERVER_PATH = ['mcpServers', 'reverie'];
/** The user waits for these. A tool's outcome is one, since those that run beside Claude Code lose their order and die with it. */
const AWAITED: readonly HookEvent[] = [
  'SessionStart',
  'UserPromptSubmit',
  'PostToolUse',
  'PostToolUseFailure',
  'SessionEnd',
];
const TIMEOUT_SECONDS = { awaited: 10, beside: 30, codexEnd: 3 } as const;
const TOML_TABLE = /^[ \t]*\[mcp_servers\.(?:reverie|"reverie")(?:\.[^\]]+)?\].*(?:\r?\n(?![ \t]*[[#]).*)*(?:\r?\n)?/gm;

const HookGroups = z.array(z.looseObject({ hooks: z.array(z.unknown()).default([]) })).default([]);
const TomlServers = z.looseObject({ mcp_servers: z.record(z.string(), z.unknown()).default({}) });

export const editJsonServers: Edit = (text, connected, client, env) =>
  connected ? writeAt(text, SERVER_PATH, mcpLaunch(client, env)) : removeAt(text, SERVER_PATH);

function shellLine({ command, args, env }: SelfCommand): string {
  return [...Object.entries(env).map((pair) => pair.join('=')), shellWords([command, ...args])].join(' ');
}

/** How Claude Code is to start a program. Only a shell can set a variable first, as the packaged app needs. */
export function hookCommand(launch: SelfCommand, platform = process.platform): object {
  if (Object.keys(launch.env).length === 0) return { command: launch.command, args: launch.args };
  // On Windows the shell would be Git Bash or PowerShell, as the machine has it, so the one that is always there is named.
  if (platform === 'win32') return { command: powerShellLine(launch), shell: 'powershell' };
  return { command: shellLine(launch) };
}

/** Codex takes one line for a shell. It has no event for a failure, and its `PostCompact` brings no summary. */
function codexHook(event: HookEvent, launch: SelfCommand): object | null {
  if (event === 'PostToolUseFailure' || event === 'PostCompact') return null;
  const timeout = event === 'SessionEnd' ? TIMEOUT_SECONDS.codexEnd : TIMEOUT_SECONDS.awaited;
  return {
    type: 'command',
    command: process.platform === 'win32' ? powerShellLine(launch) : shellLine(launch),
    timeout,
  };
}

function hookFor(event: HookEvent, client: ClientName, env: NodeJS.ProcessEnv): object | null {
  const launch = hookLaunch(client, env, event);
  if (client === 'codex') return codexHook(event, launch);
  const timing = AWAITED.includes(event)
    ? { timeout: TIMEOUT_SECONDS.awaited }
    : { timeout: TIMEOUT_SECONDS.beside, async: true };
  return { type: 'command', ...hookCommand(launch), ...timing };
}

function editEvent(text: string, event: HookEvent, wanted: object | null): string {
  const groups = HookGroups.parse(readAt(text, ['hooks', event]));
  const ours = groups.flatMap(({ hooks }, group) =>
    hooks.flatMap((hook, index) =>
      JSON.stringify(hook).includes(HOOK_ENTRY) ? [{ group, index, alone: hooks.length === 1 }] : [],
    ),
  );
  const last = ours.at(-1);
  if (!last) return wanted ? writeAt(text, ['hooks', event, groups.length], { matcher: '', hooks: [wanted] }) : text;
  const group = ['hooks', event, last.group];
  if (wanted && ours.length === 1) return writeAt(text, [...group, 'hooks', last.index], wanted);
  return editEvent(removeAt(text, last.alone ? group : [...group, 'hooks', last.index]), event, wanted);
}

export const editHooks: Edit = (text, connected, client, env) =>
  HOOK_EVENTS.reduce((edited, event) => editEvent(edited, event, connected ? hookFor(event, client, env) : null), text);

function splitToml(text: string): { ours: unknown; rest: unknown } {
  const { mcp_servers, ...others } = TomlServers.parse(
    JSON.parse(JSON.stringify(parse(text, { integersAsBigInt: false }))),
  );
  const { reverie: ours, ...servers } = mcp_servers;
  return { ours, rest: { servers, others } };
}

/** By its text, since a TOML writer would drop the comments; the result is parsed to prove that nothing else changed. */
export const editTomlServers: Edit = (text, connected, client, env) => {
  const wanted = connected ? mcpLaunch(client, env) : undefined;
  const before = splitToml(text);
  if (isDeepStrictEqual(before.ours, wanted)) return text;
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  const table = wanted
    ? stringify({ mcp_servers: { reverie: wanted } })
        .trim()
        .replaceAll('\n', eol)
    : '';
  const edited = [text.replace(TOML_TABLE, '').trimEnd(), table].filter(Boolean).join(eol + eol) + eol;
  if (!isDeepStrictEqual(splitToml(edited), { ours: wanted, rest: before.rest }))
    throw new Error('its entry for Reverie is not a table of its own');
  return edited;
};
