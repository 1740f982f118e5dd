import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import pRetry from 'p-retry';
import { z } from 'zod';
import { lightModelFile, testChatModelFile } from '../../testing/models.ts';

export const MODEL = 'smol';
export const WINDOW = 4096;

export interface RealServer {
  baseUrl: string;
  stop: () => Promise<unknown>;
}

// SmolLM2's own template has no tools. These give it Qwen's way of calling them, which both servers can read.
const JINJA = `{%- if tools %}<|im_start|>system
{% for tool in tools %}{{ tool | tojson }}{% endfor %}<|im_end|>
{% endif %}{%- for message in messages %}<|im_start|>{{ 'user' if message.role == 'tool' else message.role }}
{{ message.content or '' }}{% for call in message.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>{% endfor %}<|im_end|>
{% endfor %}{%- if add_generation_prompt %}<|im_start|>assistant
{% endif %}`;
const GO_TEMPLATE = `{{- if .Tools }}<|im_start|>system
{{ range .Tools }}{{ . }}{{ end }}<|im_end|>
{{ end }}{{- range .Messages }}<|im_start|>{{ if eq .Role "tool" }}user{{ else }}{{ .Role }}{{ end }}
{{ .Content }}{{ if .ToolCalls }}<tool_call>
{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
{{ end }}</tool_call>{{ end }}<|im_end|>
{{ end }}<|im_start|>assistant
`;

function programOf(name: string): string {
  return join(
    z.string('Run this with "npm run test:servers".').parse(process.env.REVERIE_TEST_SERVERS),
    name,
    'bin',
    name,
  );
}

function written(name: string, text: string): string {
  writeFileSync(join(homedir(), name), text);
  return join(homedir(), name);
}

async function freePort(): Promise<string> {
  const holder = createServer().listen(0, '127.0.0.1');
  await once(holder, 'listening');
  const { port } = z.object({ port: z.number() }).parse(holder.address());
  await once(holder.close(), 'close');
  return String(port);
}

async function serve(name: string, port: string, args: string[], env = process.env): Promise<RealServer> {
  const child = spawn(programOf(name), args, { env, stdio: 'ignore' });
  const ended = once(child, 'exit');
  const server = { baseUrl: `http://127.0.0.1:${port}/v1`, stop: () => (child.kill(), ended) };
  const answers = async (): Promise<unknown> => z.literal(200).parse((await fetch(`${server.baseUrl}/models`)).status);
  await pRetry(answers, { retries: 240, factor: 1, minTimeout: 500, shouldRetry: () => child.exitCode === null }).catch(
    async (cause: unknown) => {
      await server.stop();
      throw new Error(`${name} did not start. Run it by hand: ${programOf(name)} ${args.join(' ')}`, { cause });
    },
  );
  return server;
}

export async function startLlamaServer(): Promise<RealServer> {
  const port = await freePort();
  const flags = `--host 127.0.0.1 --port ${port} --alias ${MODEL} --ctx-size ${WINDOW} --parallel 1 --threads 1 --temp 0 --offline --jinja`;
  const files = ['--model', await testChatModelFile(), '--chat-template-file', written('tools.jinja', JINJA)];
  // So small a model may repeat a sentence for many minutes, so it is stopped after its first.
  return serve('llama-server', port, [...flags.split(' '), ...files, '--reverse-prompt', '.']);
}

/** Beside `MODEL` it has `plain`, which takes no tools, and `vectors`, which embeds. */
export async function startOllama(): Promise<RealServer> {
  const port = await freePort();
  const env = {
    ...process.env,
    OLLAMA_HOST: `127.0.0.1:${port}`,
    OLLAMA_NO_CLOUD: '1',
    OLLAMA_CONTEXT_LENGTH: String(WINDOW),
  };
  // Its Chat Completions page overrules a model's temperature, so the choice of words is narrowed instead.
  const chat = `FROM ${await testChatModelFile()}\nPARAMETER top_k 1\nPARAMETER num_thread 1`;
  const models = {
    [MODEL]: `${chat}\nTEMPLATE """${GO_TEMPLATE}"""`,
    plain: chat,
    vectors: `FROM ${await lightModelFile()}`,
  };
  const server = await serve('ollama', port, ['serve'], env);
  try {
    for (const [name, modelfile] of Object.entries(models))
      await promisify(execFile)(programOf('ollama'), ['create', name, '--file', written(name, modelfile)], { env });
  } catch (error) {
    await server.stop();
    throw error;
  }
  return server;
}
