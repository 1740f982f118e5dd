import { APIConnectionError, APIError, BadRequestError } from '@anthropic-ai/sdk';
import { ReverieError } from '#shared/errors.ts';
import { keyOf, outOfCredit, quote, refusal, saysTooLong, unexpected, unreachable } from '../model-servers/index.ts';
import { called, type Connection, missingKey } from './connection.ts';

const OUT_OF_MONEY = /credit balance|spend(ing)?[ _]limit|usage limit/i;
const STALE_THINKING = /thinking|signature|bound to a different conversation/i;
const WORKSPACE = /anthropic-workspace-id/i;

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
  return error instanceof BadRequestError && !saysTooLong(error.message);
}

function fromApiError(error: APIError, connection: Connection): ReverieError {
  const status = error.status ?? STATUS_OF_TYPE.get(error.type ?? '') ?? 500;
  const said = quote(typeof error.apiMessage === 'string' ? error.apiMessage : error.message, connection);

  if (status < 500 && WORKSPACE.test(said)) {
    return new ReverieError(
      'bad-config',
      `This key needs the id of one of its workspaces ("${said}"). Copy it from Workspaces in the Anthropic Console, and run "reverie config set workspaceId wrkspc_…"; or use a key that was made for one workspace.`,
    );
  }
  if (status === 401) {
    return keyOf(connection) === null
      ? missingKey(connection)
      : new ReverieError('bad-key', 'The API key was refused. Check it in Settings.');
  }
  if (status === 402 || OUT_OF_MONEY.test(error.errorCode ?? '') || (status === 400 && OUT_OF_MONEY.test(said))) {
    return outOfCredit(called(connection, 'Anthropic'));
  }
  return refusal(status, said, error.headers, connection);
}

/** Turns whatever a call threw into an error for a person. A server's error is not kept as the cause: it may hold the key. */
export function explain(error: unknown, connection: Connection, signal: AbortSignal | undefined): ReverieError {
  if (signal?.aborted) return new ReverieError('cancelled', 'Cancelled.');
  if (error instanceof ReverieError) return error;
  if (error instanceof APIConnectionError) return unreachable(error, connection);
  if (isApiError(error)) return fromApiError(error, connection);
  return unexpected(error, 'the Messages API');
}
