import { OpenAI } from 'openai';
import { ReverieError } from '#shared/errors.ts';
import { type PresetName, PRESETS } from '#shared/providers.ts';
import {
  checkedUrl,
  fetchFromOneServer,
  keyOf,
  onlyHeaders,
  RETRIES,
  type Server,
  withoutLongWaits,
} from '../model-servers/index.ts';

export interface Connection extends Server {
  /** What the user calls it. */
  title: string;
  /** Whose quirks it has; null for any other service. */
  preset: PresetName | null;
}

const NEEDED_HEADERS = ['accept', 'content-type', 'user-agent'];

export function missingKey({ title }: Connection): ReverieError {
  return new ReverieError('no-key', `${title} needs an API key. Add one in Settings, or choose another model.`);
}

/** A client that takes nothing from the environment. */
export function connect(connection: Connection): OpenAI {
  const url = checkedUrl(connection);
  if (keyOf(connection) === null && connection.preset && PRESETS[connection.preset].account)
    throw missingKey(connection);
  return new OpenAI({
    // The SDK insists on one. This is never sent: the headers are made anew.
    apiKey: 'none',
    baseURL: url.origin + url.pathname,
    logLevel: 'off',
    maxRetries: RETRIES,
    fetch: async (input, init) =>
      withoutLongWaits(
        await fetchFromOneServer(input, { ...init, headers: onlyHeaders(init?.headers, NEEDED_HEADERS, connection) }),
      ),
  });
}
