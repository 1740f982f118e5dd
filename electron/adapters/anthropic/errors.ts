import { APIConnectionError, APIError, BadRequestError } from '@anthropic-ai/sdk';
import { z } from 'zod';
import { ReverieError, toFailure } from '#shared/errors.ts';
import { USUAL_PORTS } from '#shared/settings.ts';
import { isUntrusted, LOOPBACK, networkAdvice } from '../system/network.ts';
import { type Connection, keyOf, missingKey, retryAfterMs } from './connection.ts';

const OUT_OF_MONEY = /credit balance|spend(ing)?[ _]limit|usage limit/i;
const TOO_LONG = /prompt is too long|exceeds? .{0,30}context|context (length|size|window)/i;
const STALE_THINKING = /thinking|signature|bound to a different conversation/i;
const WORKSPACE = /anthropic-workspace-id/i;
const LONGEST_QUOTE = 300;

/** An error inside a stream has a type but no status. */
const STATUS_OF_TYPE = new Map([
  ['invalid_request_error', 400],
  ['authentication_error', 401],
  ['billing_error', 402],
  ['permission_error', 403],
  ['not_found_error', 404],
  ['request_too_large', 413],
  ['rate_limit_error', 429],
  ['overloaded_error', 529],
]);

function isApiError(error: unknown): error is APIError {
  return error instanceof APIError;
}

export function isStaleThinking(error: unknown): boolean {
  return error instanceof BadRequestError && STALE_THINKING.test(error.apiMessage ?? '');
}

/** Whether a server may have refused a request only because it was told not to think. */
export function mayInsistOnThinking(error: unknown): boolean {
  return error instanceof BadRequestError && !TOO_LONG.test(error.message);
}

export function cutShort(): ReverieError {
  return new ReverieError('connection-lost', 'The connection dropped before the reply was complete. Try again.');
}

/** The server's own words, without the key: some gateways repeat it. */
function quote(error: APIError, key: string | null): string {
  const words = typeof error.apiMessage === 'string' ? error.apiMessage : error.message;
  return (key === null ? words : words.replaceAll(key, '[key]')).slice(0, LONGEST_QUOTE).toWellFormed();
}

function fromApiError(error: APIError, key: string | null): ReverieError {
  const status = error.status ?? STATUS_OF_TYPE.get(error.type ?? '') ?? 500;
  const said = quote(error, key);
  const wait = { retryAfterMs: retryAfterMs(error.headers, Date.now()) };

  if (status < 500 && WORKSPACE.test(said)) {
    return new ReverieError(
      'bad-config',
      `This key needs the id of one of its workspaces ("${said}"). Copy it from Workspaces in the Anthropic Console, and run "reverie config set workspaceId wrkspc_…"; or use a key that was made for one workspace.`,
    );
  }
  if (status === 401) {
    return key === null ? missingKey() : new ReverieError('bad-key', 'The API key was refused. Check it in Settings.');
  }
  if (status === 402 || OUT_OF_MONEY.test(error.errorCode ?? '') || (status === 400 && OUT_OF_MONEY.test(said))) {
    return new ReverieError(
      'no-credit',
      'The Anthropic account is out of credit or at its spending limit. Add credit or raise the limit, then try again.',
    );
  }
  if (status === 429) {
    return new ReverieError('rate-limited', 'The account has reached its rate limit. Try again shortly.', wait);
  }
  if (status === 413 || TOO_LONG.test(said)) {
    return new ReverieError(
      'prompt-too-long',
      'This is more than the model can read at once. Shorten the message, or start a new conversation.',
    );
  }
  if (status === 529 || status === 503) {
    return new ReverieError('overloaded', 'The model is overloaded just now. Try again in a moment.', wait);
  }
  if (status >= 500 || status === 408) {
    return new ReverieError('unavailable', `The model's server failed ("${said}"). Try again in a moment.`, wait);
  }
  if (status === 404) {
    return new ReverieError(
      'no-model',
      `The model was not found ("${said}"). Check its name and the base URL in Settings.${key === null ? ' Ollama needs "ollama pull NAME" first.' : ''}`,
    );
  }
  return new ReverieError(
    'request-refused',
    `The request was refused ("${said}"). Check the model and key in Settings.`,
  );
}

/** Turns whatever a call threw into an error for a person. A server's error is not kept as the cause: it may hold the key. */
export function explain(error: unknown, connection: Connection, signal: AbortSignal | undefined): ReverieError {
  if (signal?.aborted) return new ReverieError('cancelled', 'Cancelled.');
  if (error instanceof ReverieError) return error;
  if (error instanceof APIConnectionError) {
    const { host, hostname } = new URL(connection.baseUrl);
    const advice =
      LOOPBACK.includes(hostname) && !isUntrusted(error)
        ? `Check that the server is running, and its port. ${USUAL_PORTS}`
        : (networkAdvice(error) ?? 'Check the network or the server, then try again.');
    const message = `The connection to ${host} failed. ${advice}`;
    return new ReverieError('connection-lost', message, { cause: error });
  }
  if (isApiError(error)) return fromApiError(error, keyOf(connection));
  if (error instanceof z.ZodError || error instanceof SyntaxError) {
    const message = 'The server did not answer in the format of the Messages API. Check the base URL in Settings.';
    return new ReverieError('bad-reply', message, { cause: error });
  }
  return new ReverieError('internal', toFailure(error).message, { cause: error });
}
