import { Anthropic } from '@anthropic-ai/sdk';
import type { ReverieError } from '#shared/errors.ts';
import { CLAUDE } from '#shared/providers.ts';
import {
  checkedUrl,
  fetchFromOneServer,
  keyNeededBy,
  keyOf,
  onlyHeaders,
  RETRIES,
  type Server,
  withoutLongWaits,
} from '../model-servers/index.ts';

export interface Connection extends Server {
  /** Its provider's. */
  name?: string;
  /** Needed only by a key that spans several workspaces. */
  workspaceId?: string | null;
}

const ANTHROPIC_HOST = 'api.anthropic.com';
const NEEDED_HEADERS = ['accept', 'anthropic-version', 'content-type', 'user-agent'];

export function isAnthropic({ baseUrl }: Connection): boolean {
  return URL.parse(baseUrl)?.hostname === ANTHROPIC_HOST;
}

/** What an error calls it: a provider that the user added goes by its own name. */
export function called({ name = CLAUDE }: Connection, builtIn: string): string {
  return name === CLAUDE ? builtIn : name;
}

export function missingKey(connection: Connection): ReverieError {
  return keyNeededBy(called(connection, 'Claude'));
}

function onlyNeededHeaders(offered: RequestInit['headers'], connection: Connection): Headers {
  const headers = onlyHeaders(offered, NEEDED_HEADERS, connection);
  if (keyOf(connection) !== null && connection.workspaceId)
    headers.set('anthropic-workspace-id', connection.workspaceId);
  return headers;
}

/** The SDK drops pings, which are all that a model sends while its thinking is hidden or a web search runs. */
function tapped(response: Response, onBytes: (() => void) | undefined): Response {
  if (!onBytes || !response.ok || !response.body) return response;
  const tap = new TransformStream<Uint8Array, Uint8Array>({
    transform(bytes, stream) {
      onBytes();
      stream.enqueue(bytes);
    },
  });
  return new Response(response.body.pipeThrough(tap), response);
}

/** A client that takes nothing from the environment or from a login profile on disk. */
export function connect(connection: Connection, onBytes?: () => void): Anthropic {
  const key = keyOf(connection);
  const url = checkedUrl(connection);
  if (key === null && isAnthropic(connection)) throw missingKey(connection);
  return new Anthropic({
    // Given no key, the SDK would look for one. The placeholder is never sent.
    apiKey: key ?? 'none',
    // Local servers print their address with /v1, which the SDK adds itself.
    baseURL: url.origin + url.pathname.replace(/(\/v1)?\/*$/, ''),
    webhookKey: null,
    logLevel: 'off',
    openTelemetry: false,
    maxRetries: RETRIES,
    fetch: async (input, init) =>
      tapped(
        withoutLongWaits(
          await fetchFromOneServer(input, { ...init, headers: onlyNeededHeaders(init?.headers, connection) }),
        ),
        onBytes,
      ),
  });
}
