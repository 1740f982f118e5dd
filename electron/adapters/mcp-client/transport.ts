import { existsSync } from 'node:fs';
import {
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  type Transport,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { ServerDefinition } from '#shared/api/tools.ts';
import { toFailure } from '#shared/errors.ts';
import { systemCode } from '../system/index.ts';
import { networkAdvice } from '../system/network.ts';

/** The SDK holds a command to the same. */
const MESSAGE_BYTES = 10 * 2 ** 20;
const NEWLINE = 0x0a;
const TOO_MUCH = 'It sent more than 10 MB at once.';
const NOT_ON_PATH = 'Install it, or give its full path.';
const IN_ONE_STRING = '"command" takes the program alone. Put the rest under "args".';
const STDERR = { keptChars: 8000, shownChars: 400 } as const;

export interface Link {
  transport: Transport;
  pid(): number | null;
  /** An error of this link's, in words for the user. */
  explain(error: unknown): string;
}

function commandLink(definition: Extract<ServerDefinition, { command: string }>, mask: (text: string) => string): Link {
  const { command, args, env, cwd } = definition;
  const transport = new StdioClientTransport({ command, args, env, cwd, stderr: 'pipe' });
  let said = '';
  let overflowed = false;
  transport.stderr?.on('data', (chunk: Buffer) => (said = (said + chunk.toString()).slice(-STDERR.keptChars)));
  transport.onerror = ({ message }) => (overflowed ||= message.includes('exceeded maximum size'));
  return {
    transport,
    pid: () => transport.pid,
    explain(error) {
      if (overflowed) return TOO_MUCH;
      if (systemCode(error) === 'ENOENT')
        return cwd !== undefined && !existsSync(cwd)
          ? `Its folder ${cwd} is not there.`
          : `There is no program "${command}". ${/^[^\s/\\]+\s/.test(command) ? IN_ONE_STRING : NOT_ON_PATH}`;
      if (systemCode(error) === 'EACCES') return `"${command}" is not a program that you may run.`;
      const isGone = error instanceof SdkError && error.code === SdkErrorCode.ConnectionClosed;
      if (!isGone) return toFailure(error).message;
      const lines = mask(said).split('\n');
      const lastWords = lines
        .filter((line) => !/^\s+at /.test(line))
        .join(' ')
        .replace(/\s+/g, ' ')
        .trim();
      return lastWords ? `It exited, saying: ${lastWords.slice(-STDERR.shownChars)}` : 'It exited.';
    },
  };
}

function urlLink({ url, headers, sse }: Extract<ServerDefinition, { url: string }>): Link {
  const address = new URL(url);
  let overflowed = false;

  async function cappedFetch(input: string | URL, init?: RequestInit): Promise<Response> {
    const response = await fetch(input, init);
    if (!response.ok || !response.body) return response;
    let bytes = 0;
    const capped = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller) {
        overflowed ||= (bytes += chunk.length) > MESSAGE_BYTES;
        // A GET is a stream of many messages, a line each, for as long as the connection lasts.
        if (init?.method !== 'POST' && chunk.includes(NEWLINE)) bytes = 0;
        if (overflowed) void transport.close();
        else controller.enqueue(chunk);
      },
    });
    return new Response(response.body.pipeThrough(capped), response);
  }

  const options = { requestInit: { headers }, fetch: cappedFetch };
  const transport: Transport = sse
    ? new SSEClientTransport(address, options)
    : new StreamableHTTPClientTransport(address, options);
  // Its session ends with the stream, so a call that waits would never be answered.
  transport.onerror = (error) => error instanceof SseError && void transport.close();
  return {
    transport,
    pid: () => null,
    explain(error) {
      const status =
        error instanceof SdkHttpError ? error.status : error instanceof SseError ? (error.code ?? null) : null;
      if (overflowed) return TOO_MUCH;
      if (error instanceof UnauthorizedError || status === 401 || status === 403)
        return 'It refused the credentials. Give it a token in an Authorization header; Reverie cannot sign in through a browser.';
      if (status === 404 || status === 405)
        return `It answered with HTTP ${status}. Check its address, which often ends in ${sse ? '/sse' : '/mcp'}.`;
      if (status !== null) return `It answered with HTTP ${status}.`;
      if (error instanceof SseError) return `${address.host} cannot be reached. Check that it is running.`;
      if (!(error instanceof TypeError && error.cause)) return toFailure(error).message;
      const cause = systemCode(error.cause) ?? toFailure(error.cause).message;
      return `${address.host} cannot be reached (${cause}). ${networkAdvice(error) ?? 'Check that it is running.'}`;
    },
  };
}

export function linkTo(definition: ServerDefinition, mask: (text: string) => string): Link {
  return 'url' in definition ? urlLink(definition) : commandLink(definition, mask);
}
