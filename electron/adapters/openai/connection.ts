import { OpenAI } from 'openai';
import { type PresetName, PRESETS } from '#shared/providers.ts';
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
  /** What the user calls it. */
  title: string;
  /** Whose quirks it has; null for any other service. */
  preset: PresetName | null;
}

const NEEDED_HEADERS = ['accept', 'content-type', 'user-agent'];

/** A client that takes nothing from the environment. */
export function connect(connection: Connection): OpenAI {
  const url = checkedUrl(connection);
  if (keyOf(connection) === null && connection.preset && PRESETS[connection.preset].account)
    throw keyNeededBy(connection.title);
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
