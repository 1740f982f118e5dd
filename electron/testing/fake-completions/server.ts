import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { chunksOf, type Said } from './chunks.ts';
import { CHAT_MODEL, pagesOf, WINDOW } from './pages.ts';
import { Body, type Dialect, objections } from './rules.ts';

interface Refused {
  status: number;
  error: { message: string; code?: string | number; type?: string };
  headers?: Record<string, string>;
}

type Scripted = Said | Refused;

export interface FakeCompletions {
  baseUrl: string;
  /** The only key that it accepts; undefined if it wants none. */
  apiKey: string | undefined;
  /** Every accepted request for a reply, oldest first. */
  requests: Body[];
  /** Of every request, to any page. */
  headers: IncomingHttpHeaders[];
  /** What was wrong with each request that broke a rule. A healthy run leaves it empty. */
  refusals: string[];
  respond: (handler: (body: Body) => Scripted) => void;
  /** Gives these to the next requests, one each, before the handler is asked again. */
  enqueue: (...replies: Scripted[]) => void;
  close: () => Promise<void>;
}

const KEYED: readonly Dialect[] = ['openai', 'gemini', 'openrouter', 'other'];
const SEES: readonly Dialect[] = ['openai', 'gemini', 'openrouter', 'ollama', 'lm-studio'];
const TOO_LONG: Partial<Record<Dialect, Refused['error']>> = {
  openai: { message: 'Your input is over the limit.', code: 'context_length_exceeded' },
  gemini: { message: 'The input token count exceeds the maximum number of tokens allowed.', code: 400 },
  'llama-server': { message: 'Try a larger one.', code: 400, type: 'exceed_context_size_error' },
};

function sendJson(response: ServerResponse, status: number, body: object, headers = {}): void {
  response.writeHead(status, { 'content-type': 'application/json', 'x-should-retry': 'false', ...headers });
  response.end(JSON.stringify(body));
}

function stream(response: ServerResponse, { midway }: Said, [head, tail]: [object[], object[]]): void {
  const lines = (chunks: object[]): string => chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join('');
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.write(`: keep-alive\n\n${lines(head)}`, () => midway === 'drop' && response.destroy());
  if (midway === undefined) response.end(`${lines(tail)}data: [DONE]\n\n`);
  else if (typeof midway === 'object') response.end(lines([midway]));
}

/** Chat Completions on a free loopback port, as one kind of server has it. It refuses what that one refuses or ignores. */
export async function startFakeCompletions(dialect: Dialect): Promise<FakeCompletions> {
  const apiKey = KEYED.includes(dialect) ? `key-of-fake-${dialect}` : undefined;
  const root = dialect === 'gemini' ? '/v1beta/openai' : '/v1';
  const [queue, requests, headers, refusals]: [Scripted[], Body[], IncomingHttpHeaders[], string[]] = [[], [], [], []];
  let handler: (body: Body) => Scripted = () => ({ text: 'Noted.' });

  function broken(message: string): Refused {
    refusals.push(message);
    return { status: 400, error: { message } };
  }

  function complete(raw: string, response: ServerResponse): Refused | undefined {
    const { data: body, error } = Body.safeParse(JSON.parse(raw));
    if (!body) return broken(z.prettifyError(error));
    const [objection] = objections(body, dialect);
    if (objection !== undefined) return broken(objection);
    if (raw.includes('"image_url"') && !SEES.includes(dialect)) return broken('Image input is not supported');
    if (body.model !== CHAT_MODEL) return { status: 404, error: { message: `model '${body.model}' not found` } };
    if (raw.length / 4 > WINDOW)
      return {
        status: 400,
        error: TOO_LONG[dialect] ?? { message: `The maximum context length is ${WINDOW} tokens.` },
      };
    requests.push(body);
    const scripted = queue.shift() ?? handler(body);
    if ('status' in scripted) return scripted;
    stream(response, scripted, chunksOf(scripted, body, dialect));
    return undefined;
  }

  async function route(incoming: IncomingMessage, response: ServerResponse): Promise<Refused | undefined> {
    const [raw, path = ''] = [await text(incoming), incoming.url?.split('?')[0]];
    const { authorization, 'x-goog-api-key': googleKey } = incoming.headers;
    headers.push(incoming.headers);
    const telling = Object.keys(incoming.headers).find((name) => /^(x-stainless|openai-)/.test(name));
    if (telling) return broken(`The header ${telling} was sent`);
    if (!apiKey && authorization) return broken('A key was sent to a server that has none');
    const isOpen = dialect === 'openrouter' && path === '/v1/models';
    if (apiKey && !isOpen && authorization !== `Bearer ${apiKey}` && googleKey !== apiKey)
      return dialect === 'gemini'
        ? { status: 400, error: { message: 'API key not valid. Please pass a valid API key.', code: 400 } }
        : { status: 401, error: { message: `Incorrect API key provided: ${authorization ?? ''}` } };
    if (path === `${root}/chat/completions`) return complete(raw, response);
    const asked = z.object({ model: z.string() }).safeParse(JSON.parse(raw || 'null')).data;
    const page = pagesOf(dialect, requests.length > 0, asked?.model)[path];
    if (!page) return { status: 404, error: { message: 'No such page' } };
    sendJson(response, 200, page);
    return undefined;
  }

  const server = createServer((incoming, response) => {
    void route(incoming, response)
      .catch((error: unknown) => broken(`The fake failed: ${String(error)}`))
      .then((refused) => {
        if (!refused) return;
        const body = { error: refused.error };
        sendJson(response, refused.status, dialect === 'gemini' ? [body] : body, refused.headers);
      });
  });
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    baseUrl: `http://127.0.0.1:${z.object({ port: z.number() }).parse(server.address()).port}${root}`,
    apiKey,
    requests,
    headers,
    refusals,
    respond: (next) => void (handler = next),
    enqueue: (...replies) => void queue.push(...replies),
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
