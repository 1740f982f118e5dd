import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { reply, startFakeAnthropic } from '../../testing/fake-anthropic/index.ts';
import { startFakeResponses } from '../../testing/fake-responses.ts';

/** What the fake model does next. */
export type Move = { say: string } | { recall: string } | { shell: string };

/** A real coding agent, pointed at a fake API by its documented settings. */
export interface Agent {
  env: Record<string, string>;
  /** Scripts a session, and gives the arguments that run it. */
  session(prompt: string, moves: readonly Move[]): string[];
  /** Each request since the session began, as text. */
  requests(): string[];
  complaints(): string[];
  close(): void | Promise<void>;
}

const [RECALL, WAIT] = ['mcp__reverie__recall', 'WaitForMcpServers'];

export async function claudeCode(): Promise<Agent> {
  let script: Move[] = [];
  const api = await startFakeAnthropic({
    handler({ toolNames, text }) {
      // A request with no tools is for a title or the like.
      // On a slow machine the first request goes out before the server has started.
      if (toolNames.includes(WAIT) && !text.includes('ready: true')) return reply.toolCall(WAIT);
      const move = (toolNames.length > 0 && script.shift()) || { say: 'Noted.' };
      if ('say' in move) return reply.text(move.say);
      return 'recall' in move
        ? reply.toolCall(RECALL, { cue: move.recall, scope: '' })
        : reply.toolCall('Bash', { command: move.shell });
    },
  });
  return {
    env: {
      ANTHROPIC_BASE_URL: api.baseUrl,
      ANTHROPIC_API_KEY: api.apiKey,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
      CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS: '1',
    },
    session(prompt, moves) {
      script = [...moves];
      api.requests.length = 0;
      return [
        '-p',
        prompt,
        '--model',
        'claude-haiku-5-5',
        '--permission-mode',
        'default',
        '--allowedTools',
        'Bash',
        RECALL,
      ];
    },
    requests: () => api.requests.filter(({ toolNames }) => toolNames.length > 0).map(({ text }) => text),
    complaints: () => api.refusals,
    close: api.close,
  };
}

export async function codex(home: string): Promise<Agent> {
  const api = await startFakeResponses();
  mkdirSync(join(home, '.codex'), { recursive: true });
  writeFileSync(
    join(home, '.codex', 'config.toml'),
    `model = "trial"
model_provider = "fake"
check_for_update_on_startup = false
web_search = "disabled"

[model_providers.fake]
name = "fake"
base_url = "${api.baseUrl}"
env_key = "FAKE_KEY"
wire_api = "responses"

[analytics]
enabled = false

[feedback]
enabled = false

[features]
apps = false
plugins = false
remote_plugin = false
daemon_auto_start = false
daemon_updates = false
`,
  );
  return {
    env: { FAKE_KEY: 'key-of-the-fake-api' },
    session(prompt, moves) {
      api.requests.length = 0;
      api.enqueue(
        ...moves.map((move) => {
          if ('say' in move) return move.say;
          return 'recall' in move
            ? { namespace: 'mcp__reverie', name: 'recall', input: { cue: move.recall, scope: '' } }
            : { name: 'exec_command', input: { cmd: move.shell } };
        }),
      );
      // A user trusts the hooks in /hooks, which has no headless form. The only ones in this home are Reverie's.
      return ['exec', '--dangerously-bypass-hook-trust', '--sandbox', 'workspace-write', prompt];
    },
    requests: () => api.requests,
    complaints: () => [],
    close: () => api.close(),
  };
}
