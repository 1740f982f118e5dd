import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import type { InputUsage } from './cache.ts';
import type { ErrorReply, Interruption, MessageReply } from './replies.ts';
import { type Block, countTokens } from './wire.ts';

interface Event {
  type: string;
  delta?: Record<string, unknown>;
  [field: string]: unknown;
}

export interface Answer extends Pick<MessageReply, 'stopReason' | 'explanation' | 'interruption'> {
  model: string;
  content: Block[];
  inputUsage: InputUsage;
}

export function sendJson(response: ServerResponse, body: object, status = 200): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

function errorBody({ type, message, code }: ErrorReply): Event {
  const details = code === undefined ? undefined : { error_code: code };
  return { type: 'error', error: { type, message, details }, request_id: `req_${randomUUID()}` };
}

export function sendError(response: ServerResponse, error: ErrorReply): void {
  if (!error.retryable) response.setHeader('x-should-retry', 'false');
  if (error.retryAfterSeconds !== undefined) response.setHeader('retry-after', error.retryAfterSeconds);
  sendJson(response, errorBody(error), error.status);
}

/** A block as it opens, and the deltas that fill it. */
function inPieces(block: Block, cutOff: boolean): [opening: Block, deltas: Record<string, unknown>[]] {
  switch (block.type) {
    case 'text': {
      const citations = (block.citations ?? []).map((citation) => ({ type: 'citations_delta', citation }));
      const words = block.text.split(/(?<=\s)(?=\S)/).map((text) => ({ type: 'text_delta', text }));
      return [{ type: 'text', text: '', citations: null }, [...citations, ...words]];
    }
    case 'thinking':
      return [{ ...block, signature: '' }, [{ type: 'signature_delta', signature: block.signature }]];
    case 'tool_use':
    case 'server_tool_use': {
      const json = JSON.stringify(block.input);
      const middle = Math.floor(json.length / 2);
      const halves = ['', json.slice(0, middle), ...(cutOff ? [] : [json.slice(middle)])];
      const deltas = halves.map((half) => ({ type: 'input_json_delta', partial_json: half }));
      return [{ ...block, input: {}, caller: { type: 'direct' } }, deltas];
    }
    default:
      return [block, []];
  }
}

function envelope({ model }: Answer): object {
  return { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model };
}

function ending({ stopReason, explanation }: Answer): Record<string, unknown> {
  const details =
    stopReason === 'refusal' ? { type: 'refusal', category: null, explanation: explanation ?? null } : null;
  return { stop_reason: stopReason, stop_sequence: null, stop_details: details };
}

function outputUsage({ content }: Answer): object {
  const searches = content.filter((block) => block.type === 'web_search_tool_result').length;
  return { output_tokens: countTokens(content), server_tool_use: { web_search_requests: searches } };
}

function eventsOf(answer: Answer): Event[] {
  const blockEvents = answer.content.flatMap((block, index): Event[] => {
    const [opening, deltas] = inPieces(block, answer.stopReason === 'max_tokens' && block === answer.content.at(-1));
    return [
      { type: 'content_block_start', index, content_block: opening },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ];
  });
  const usage = { ...answer.inputUsage, output_tokens: 1 };
  return [
    { type: 'message_start', message: { ...envelope(answer), content: [], stop_reason: null, usage } },
    { type: 'ping' },
    ...blockEvents,
    { type: 'message_delta', delta: ending(answer), usage: outputUsage(answer) },
    { type: 'message_stop' },
  ];
}

function frames(events: Event[]): string {
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');
}

async function interrupt(response: ServerResponse, interruption: Interruption, rest: Event[]): Promise<void> {
  switch (interruption.kind) {
    case 'drop':
      response.destroy();
      return;
    case 'end-early':
      response.end();
      return;
    case 'error':
      response.end(frames([errorBody(interruption.error)]));
      return;
    case 'hold':
      interruption.onHeld();
      await interruption.released;
      response.end(frames(rest));
  }
}

export async function sendStream(response: ServerResponse, answer: Answer): Promise<void> {
  const events = eventsOf(answer);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  if (!answer.interruption) {
    response.end(frames(events));
    return;
  }
  const cut = events.findIndex(({ type, delta }) => delta?.type === 'text_delta' || type === 'message_delta');
  const sent = events[cut]?.type === 'message_delta' ? cut : cut + 1;
  await new Promise((flushed) => response.write(frames(events.slice(0, sent)), flushed));
  await interrupt(response, answer.interruption, events.slice(sent));
}

export function sendWhole(response: ServerResponse, answer: Answer): void {
  const usage = { ...answer.inputUsage, ...outputUsage(answer) };
  sendJson(response, { ...envelope(answer), content: answer.content, ...ending(answer), usage });
}
