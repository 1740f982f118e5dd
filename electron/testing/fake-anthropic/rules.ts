import { checkCacheMarks, promptTokens } from './cache.ts';
import type { FakeModel } from './models.ts';
import { checkSchemas } from './schema-rules.ts';
import { checkSearchResults, checkThinking } from './signatures.ts';
import { type Block, blocksOf, type Body, digest, type Turn, turnsOf } from './wire.ts';

function hasRepeats(values: string[]): boolean {
  return new Set(values).size < values.length;
}

function hasLoneSurrogate(value: unknown): boolean {
  if (typeof value === 'string') return !value.isWellFormed();
  return typeof value === 'object' && value !== null && Object.values(value).some(hasLoneSurrogate);
}

function callIds(blocks: Block[], type: 'tool_use' | 'server_tool_use'): string[] {
  return blocks.flatMap((block) => (block.type === type ? [block.id] : []));
}

function answeredIds(blocks: Block[]): string[] {
  return blocks.flatMap((block) => ('tool_use_id' in block ? [block.tool_use_id] : []));
}

function* checkParameters(body: Body, model: FakeModel): Iterable<string> {
  const effort = body.output_config?.effort;
  const thinking = body.thinking?.type;
  const tokens = promptTokens(body);
  if (tokens > model.contextTokens)
    yield `prompt is too long: ${String(tokens)} tokens > ${String(model.contextTokens)} maximum`;
  if (body.max_tokens > model.outputTokens) yield `max_tokens: at most ${String(model.outputTokens)} for ${model.id}`;
  if (effort && !model.adaptive) yield `${model.id} does not support effort`;
  if (thinking && !model.thinking.includes(thinking)) yield `${model.id} does not support thinking.type "${thinking}"`;
  if (thinking === 'disabled' && (effort === 'xhigh' || effort === 'max')) yield `Effort "${effort}" needs thinking`;
  if (['any', 'tool'].includes(body.tool_choice?.type ?? '') && !model.forcedTool)
    yield `${model.id} does not support a forced tool_choice`;
  if (hasRepeats(body.tools.map((tool) => tool.name))) yield 'tools: names must be unique';
  if (body.tools.some((tool) => 'allowed_domains' in tool && 'blocked_domains' in tool)) {
    yield 'tools: give allowed_domains or blocked_domains, not both';
  }
}

function* checkContent(body: Body): Iterable<string> {
  if (hasLoneSurrogate(body)) yield 'The request body is not valid JSON: lone surrogate in string';
  if ([...body.system, ...blocksOf(body)].some((block) => block.type === 'text' && block.text.trim() === '')) {
    yield 'text content blocks must contain non-whitespace text';
  }
  for (const { role, content } of body.messages) {
    if (content.length === 0) yield 'all messages must have non-empty content';
    if (role === 'assistant' && content.some((block) => block.type === 'document'))
      yield '`document` is not allowed in an assistant turn';
    if (role === 'user' && content.some((block) => block.type === 'text' && block.citations))
      yield '`citations` is not allowed on user text';
  }
}

function* checkRoles(turns: Turn[], paused: ReadonlySet<string>): Iterable<string> {
  if (turns[0]?.role !== 'user') yield 'the first message must use the "user" role';
  for (const [index, { role }] of turns.entries()) {
    if (role === 'system' && (turns[index - 1]?.role !== 'user' || turns[index + 1]?.role === 'user')) {
      yield 'a "system" message must stand between a user turn and an assistant turn or the end';
    }
  }
  const last = turns.at(-1);
  if (last?.role === 'assistant' && !paused.has(digest(last.content.at(-1) ?? null))) {
    yield 'This model does not support assistant prefill: the conversation must end with a user message';
  }
}

function* checkToolUse(turns: Turn[]): Iterable<string> {
  const blocks = turns.flatMap((turn) => turn.content);
  if (hasRepeats([...callIds(blocks, 'tool_use'), ...callIds(blocks, 'server_tool_use')]))
    yield '`tool_use` ids must be unique';
  if (hasRepeats(answeredIds(blocks))) yield 'each `tool_use` must have a single result';

  for (const [index, { role, content }] of turns.entries()) {
    const answers = answeredIds(turns[index + 1]?.content ?? []);
    for (const id of callIds(content, 'tool_use')) {
      if (!answers.includes(id)) yield `\`tool_use\` ${id} has no \`tool_result\` in the next message`;
    }
    if (role !== 'user') continue;

    const before = turns[index - 1]?.content ?? [];
    const results = answeredIds(content);
    for (const id of results) {
      if (!callIds(before, 'tool_use').includes(id))
        yield `\`tool_result\` ${id} has no \`tool_use\` in the previous message`;
    }
    if (content.slice(0, results.length).some((block) => block.type !== 'tool_result'))
      yield '`tool_result` blocks must come first';
    const serverCallOpen = callIds(before, 'server_tool_use').some((id) => !answeredIds(before).includes(id));
    if (serverCallOpen && content.length > results.length)
      yield 'only `tool_result` blocks may follow an open server tool call';
  }
}

/** Why the service would answer this request with a 400. `paused` holds a digest of each block that a turn paused on. */
export function objections(body: Body, model: FakeModel, paused: ReadonlySet<string>): string[] {
  const turns = turnsOf(body);
  return [
    ...checkParameters(body, model),
    ...checkContent(body),
    ...checkRoles(turns, paused),
    ...checkToolUse(turns),
    ...checkCacheMarks(body),
    ...checkSchemas(body),
    ...checkSearchResults(body),
    ...checkThinking(body),
  ];
}
