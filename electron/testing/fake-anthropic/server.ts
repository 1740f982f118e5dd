import { EventEmitter, once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { checkHeaders, readBody, Refusal } from './admit.ts';
import { passThroughCache } from './cache.ts';
import { type FakeModel, localModel, modelList, MODELS } from './models.ts';
import { type FakeReply, reply } from './replies.ts';
import { type FakeRequest, toFakeRequest } from './request.ts';
import { sendError, sendJson, sendStream, sendWhole } from './respond.ts';
import { objections } from './rules.ts';
import { think } from './signatures.ts';
import { digest } from './wire.ts';

export type FakeHandler = (request: FakeRequest) => FakeReply | Promise<FakeReply>;

interface FakeOptions {
  handler?: FakeHandler;
  /** Acts as a local server: no key, any model name, no thinking and no cache. */
  local?: boolean;
  /** A window smaller than the model's own. */
  contextTokens?: number;
  /** Its key spans workspaces, and this one must be named. */
  workspaceId?: string;
}

export interface FakeAnthropic {
  baseUrl: string;
  /** The only key that it accepts. */
  apiKey: string;
  /** Every accepted request for a message, oldest first. */
  requests: FakeRequest[];
  /** Why each refused request was refused, and what a handler threw. A healthy run leaves it empty. */
  refusals: string[];
  /** Replaces the handler. */
  respond: (handler: FakeHandler) => void;
  /** Gives these replies to the next requests, one each, before the handler is asked again. */
  enqueue: (...replies: FakeReply[]) => void;
  /** The first request that matches, whether it has come yet or not. */
  waitForRequest: (matches: (request: FakeRequest) => boolean) => Promise<FakeRequest>;
  close: () => Promise<void>;
}

const API_KEY = 'key-of-the-fake-api';

/** The Messages API and its list of models on a free loopback port. It refuses what the real service refuses. */
export async function startFakeAnthropic(options: FakeOptions = {}): Promise<FakeAnthropic> {
  let handler: FakeHandler = options.handler ?? (() => reply.text('Noted.'));
  const queue: FakeReply[] = [];
  const requests: FakeRequest[] = [];
  const refusals: string[] = [];
  const cached = new Set<string>();
  const paused = new Set<string>();
  const arrivals = new EventEmitter().setMaxListeners(0);

  function modelNamed(id: string): FakeModel {
    const model = options.local ? localModel(id) : MODELS.find((known) => known.id === id);
    if (!model) throw new Refusal(404, `model: ${id}`);
    return { ...model, contextTokens: options.contextTokens ?? model.contextTokens };
  }

  async function createMessage(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const closed = new Promise<void>((resolve) => response.once('close', resolve));
    const body = await readBody(incoming);
    const model = modelNamed(body.model);
    const [objection] = objections(body, model, paused);
    if (objection !== undefined) throw new Refusal(400, objection);

    const request = toFakeRequest(body, incoming.headers, closed);
    requests.push(request);
    arrivals.emit('request');
    const scripted = queue.shift() ?? (await handler(request));
    if (scripted.kind === 'error') {
      sendError(response, scripted);
      return;
    }

    const thinks = model.adaptive && body.thinking?.type !== 'disabled';
    const content = [...(thinks ? [think(body)] : []), ...scripted.blocks()];
    if (scripted.stopReason === 'pause_turn') paused.add(digest(content.at(-1) ?? null));
    const answer = { ...scripted, model: model.id, content, inputUsage: passThroughCache(cached, body, model) };
    if (body.stream) await sendStream(response, answer);
    else sendWhole(response, answer);
  }

  /** As Ollama tells of the models that it has loaded. */
  function loaded(): object[] {
    const names = new Set(requests.map(({ model }) => model));
    return [...names].map((name) => ({ name: `${name}:latest`, context_length: modelNamed(name).contextTokens }));
  }

  async function route(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const endpoint = [incoming.method, incoming.url?.split('?')[0]].join(' ');
    // A local server's own pages are no part of the Messages API.
    if (!options.local || endpoint.includes('/v1/'))
      checkHeaders(incoming, options.local ? null : API_KEY, options.workspaceId);
    if (endpoint === 'POST /v1/messages') await createMessage(incoming, response);
    else if (endpoint === 'GET /v1/models')
      sendJson(response, modelList(options.local ? [localModel('local')] : MODELS));
    else if (endpoint === 'GET /api/ps' && options.local) sendJson(response, { models: loaded() });
    else throw new Refusal(404, `Not found: ${endpoint}`);
  }

  const server = createServer((incoming, response) => {
    route(incoming, response).catch((error: unknown) => {
      const refusal = error instanceof Refusal ? error : new Refusal(500, `The fake failed: ${String(error)}`);
      // A client that hangs up while it is still sending has done nothing wrong.
      if (error !== incoming.errored) refusals.push(refusal.message);
      if (response.headersSent) response.destroy();
      else sendError(response, refusal.reply);
    });
  });
  // On a loaded machine, closing an idle connection races with the client's next request.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = server.address();
  if (address === null || typeof address === 'string') throw new Error('The fake API has no port.');

  return {
    baseUrl: `http://127.0.0.1:${String(address.port)}`,
    apiKey: API_KEY,
    requests,
    refusals,
    respond(next) {
      handler = next;
    },
    enqueue(...replies) {
      queue.push(...replies);
    },
    async waitForRequest(matches) {
      for (;;) {
        const found = requests.find(matches);
        if (found) return found;
        await once(arrivals, 'request');
      }
    },
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
