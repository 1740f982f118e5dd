import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';

export type ResponsesStep = string | { name: string; namespace?: string; input: object };

export interface FakeResponses {
  baseUrl: string;
  /** The body of each request, oldest first. */
  requests: string[];
  /** Answers the next requests, one each: with words, or with a call of a tool. */
  enqueue(...steps: ResponsesStep[]): void;
  close(): void;
}

/** As much of OpenAI's streamed Responses API as Codex needs for a turn, on a free loopback port. It checks nothing. */
export async function startFakeResponses(): Promise<FakeResponses> {
  const requests: string[] = [];
  const queue: ResponsesStep[] = [];

  async function answer(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    if (incoming.method !== 'POST' || incoming.url !== '/v1/responses') return void response.writeHead(404).end();
    const count = requests.push(await text(incoming));
    const step = queue.shift() ?? 'Noted.';
    const item =
      typeof step === 'string'
        ? { type: 'message', id: `msg_${count}`, role: 'assistant', content: [{ type: 'output_text', text: step }] }
        : {
            type: 'function_call',
            call_id: `call_${count}`,
            name: step.name,
            namespace: step.namespace,
            arguments: JSON.stringify(step.input),
          };
    const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
    const events = [
      { type: 'response.created', response: { id: `resp_${count}` } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id: `resp_${count}`, usage } },
    ];
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
  }

  const server = createServer((incoming, response) => void answer(incoming, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = server.address();
  if (address === null || typeof address === 'string') throw new Error('The fake API has no port.');
  return {
    baseUrl: `http://127.0.0.1:${String(address.port)}/v1`,
    requests,
    enqueue: (...steps) => void queue.push(...steps),
    close: () => server.close().closeAllConnections(),
  };
}
