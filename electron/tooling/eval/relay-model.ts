import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { fromFailure, ReverieError, toFailure } from '#shared/errors.ts';
import type {
  GenerateOptions,
  LanguageModel,
  ModelReply,
  ModelRequest,
  Part,
  ToolSpec,
} from '../../engine/ports/language-model.ts';

export const RELAY_MODEL = 'relay';
const POLL_MS = 100;
const CHARACTERS_PER_TOKEN = 4;

const callingTools = z.object({
  text: z.string().default(''),
  tool_calls: z.array(z.object({ name: z.string(), input: z.record(z.string(), z.unknown()).default({}) })),
});

function jsonSchemaOf(schema: z.ZodType): string {
  return JSON.stringify({ ...z.toJSONSchema(schema, { io: 'input' }), $schema: undefined });
}

function showPart(part: Part): string[] {
  switch (part.type) {
    case 'text':
      return [part.text];
    case 'tool-call':
      return [`[call ${part.id}] ${part.name} ${JSON.stringify(part.input)}`];
    case 'tool-result':
      return [`[${part.isError ? 'error from' : 'result of'} ${part.callId}]\n${part.text}`];
    case 'image':
    case 'pdf':
      return [`[${part.type}]`];
    case 'opaque':
      return [];
  }
}

function showTool({ name, description, input }: ToolSpec): string {
  return `${name}: ${description}\nInput: ${jsonSchemaOf(input)}`;
}

// Headings are not Markdown, because the prompts under them are.
function section(title: string, paragraphs: string[]): string[] {
  return paragraphs.length === 0 ? [] : [`======== ${title} ========`, ...paragraphs];
}

function showRequest({ system, tools = [], messages, schema }: ModelRequest): string {
  return [
    ...section('SYSTEM', [system]),
    ...section('TOOLS', tools.map(showTool)),
    ...messages.flatMap(({ role, content }) => section(role.toUpperCase(), content.flatMap(showPart))),
    ...section('SCHEMA OF THE REPLY', schema ? [jsonSchemaOf(schema)] : []),
  ].join('\n\n');
}

function howToAnswer({ tools = [], schema, maxTokens }: ModelRequest, replyName: string): string {
  const steps = [
    `You are the assistant above. Write your next turn, and nothing else, to ${replyName} in this folder.`,
    schema ? 'Write JSON that matches the schema, with no code fence.' : 'Write plain text.',
    `Keep within ${String(maxTokens)} tokens.`,
  ];
  if (tools.length > 0) {
    steps.push(
      'To call tools instead, write {"text": "optional", "tool_calls": [{"name": "TOOL", "input": {}}]}. Their results come in a new request.',
    );
  }
  return section('HOW TO ANSWER', [steps.join('\n')]).join('\n\n');
}

async function readReply(path: string): Promise<string> {
  return existsSync(path) ? (await readFile(path, 'utf8')).trim() : '';
}

/** A reply that appears while we wait may be half written, so it counts once it has stopped changing. */
async function waitForReply(path: string, signal: AbortSignal | undefined): Promise<string> {
  let text = await readReply(path);
  for (let previous = text; text === '' || text !== previous;) {
    previous = text;
    await sleep(POLL_MS, undefined, { signal });
    text = await readReply(path);
  }
  return text;
}

function parseCalls(written: string, path: string): z.infer<typeof callingTools> {
  try {
    return callingTools.parse(JSON.parse(written.replace(/^```\w*|```$/g, '')));
  } catch (cause) {
    throw new ReverieError('bad-reply', `The tool calls in ${path} are malformed. Correct the file and run again.`, {
      cause,
    });
  }
}

function tokensIn(text: string): number {
  return Math.ceil(text.length / CHARACTERS_PER_TOKEN);
}

async function relay(folder: string, request: ModelRequest, { signal, onText }: GenerateOptions): Promise<ModelReply> {
  signal?.throwIfAborted();
  const shown = showRequest(request);
  const hash = createHash('sha256').update(shown).digest('hex').slice(0, 12);
  const name = `${request.purpose.replace(/\W+/g, '-')}-${hash}`;
  const replyName = `${name}.reply.txt`;
  const replyPath = join(folder, replyName);

  await mkdir(folder, { recursive: true });
  await writeFileAtomic(join(folder, `${name}.request.txt`), `${shown}\n\n${howToAnswer(request, replyName)}\n`, {
    fsync: false,
  });
  const written = await waitForReply(replyPath, signal);

  const callsTools = Boolean(request.tools?.length) && /"tool_calls"\s*:/.test(written);
  const { text, tool_calls } = callsTools ? parseCalls(written, replyPath) : { text: written, tool_calls: [] };
  // Ids come from the hash, so that the next step of the loop is the same request on every run.
  const calls = tool_calls.map((call, index): Part => ({ type: 'tool-call', id: `${hash}-${String(index)}`, ...call }));
  if (text !== '') onText?.(text);
  return {
    model: RELAY_MODEL,
    content: text === '' ? calls : [{ type: 'text', text }, ...calls],
    stop: calls.length > 0 ? 'tool-use' : 'end',
    usage: { inputTokens: tokensIn(shown), cachedTokens: 0, outputTokens: tokensIn(written), costUsd: 0 },
  };
}

/**
 * A model that is answered through files: it writes `PURPOSE-HASH.request.txt` and waits for `PURPOSE-HASH.reply.txt`.
 * The hash is of the prompt, so a rerun with the same clock and ids reuses its replies. Tokens are estimates.
 */
export function createRelayModel(folder: string): LanguageModel {
  return {
    describe: () => ({
      model: RELAY_MODEL,
      contextTokens: 200_000,
      usdPerMillion: { input: 0, output: 0 },
      web: false,
    }),

    async generate(request, options = {}) {
      try {
        return await relay(folder, request, options);
      } catch (error) {
        if (options.signal?.aborted) throw new ReverieError('cancelled', 'Cancelled.');
        throw error instanceof ReverieError ? error : fromFailure(toFailure(error));
      }
    },
  };
}
