import type { IncomingHttpHeaders } from 'node:http';
import { type Block, blocksOf, type Body, turnsOf } from './wire.ts';

interface ToolResult {
  name: string;
  input: Record<string, unknown>;
  text: string;
  isError: boolean;
}

/** A request that was accepted, with the readings that a script most often wants. */
export interface FakeRequest {
  body: Body;
  headers: IncomingHttpHeaders;
  model: string;
  system: string;
  /** All that the model reads but the tools' definitions: the system prompt, each turn, tool calls and their results. */
  text: string;
  /** The text of the newest user turn that has any, so it stays the same through a tool loop. */
  lastUserText: string;
  toolNames: string[];
  /** The results in the newest turn: empty unless this request is a later step of a tool loop. */
  toolResults: ToolResult[];
  /** The top-level properties of the reply's schema, which tell one structured call from another. */
  schemaKeys: string[];
  /** Resolves when the response is over, whether it was finished or the client hung up. */
  closed: Promise<void>;
}

function textOf(blocks: Block[]): string {
  return blocks.flatMap(wordsOf).join('\n');
}

function wordsOf(block: Block): string[] {
  if (block.type === 'text') return [block.text];
  if (block.type === 'tool_use') return [`${block.name} ${JSON.stringify(block.input)}`];
  if (block.type !== 'tool_result') return [];
  return [typeof block.content === 'string' ? block.content : textOf(block.content ?? [])];
}

function toolResultsOf(body: Body): ToolResult[] {
  const calls = blocksOf(body).flatMap((block) => (block.type === 'tool_use' ? [block] : []));
  return (turnsOf(body).at(-1)?.content ?? []).flatMap((block) => {
    if (block.type !== 'tool_result') return [];
    return calls
      .filter((call) => call.id === block.tool_use_id)
      .map(({ name, input }) => ({ name, input, text: textOf([block]), isError: block.is_error ?? false }));
  });
}

export function toFakeRequest(body: Body, headers: IncomingHttpHeaders, closed: Promise<void>): FakeRequest {
  const userTexts = turnsOf(body)
    .filter((turn) => turn.role === 'user')
    .map((turn) => textOf(turn.content.filter((block) => block.type === 'text')));
  return {
    body,
    headers,
    closed,
    model: body.model,
    system: textOf(body.system),
    text: textOf([...body.system, ...blocksOf(body)]),
    lastUserText: userTexts.findLast((text) => text !== '') ?? '',
    toolNames: body.tools.map((tool) => tool.name),
    toolResults: toolResultsOf(body),
    schemaKeys: Object.keys(body.output_config?.format?.schema.properties ?? {}),
  };
}
