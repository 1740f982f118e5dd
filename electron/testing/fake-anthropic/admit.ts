import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { type ErrorReply, reply } from './replies.ts';
import { type Body, requestBody } from './wire.ts';

const LARGEST_BODY_BYTES = 128 * 1024 * 1024;

/** Thrown where the real service would answer with an error. */
export class Refusal extends Error {
  readonly reply: ErrorReply;

  constructor(status: ErrorReply['status'], message: string) {
    super(message);
    this.reply = reply.httpError(status, { message });
  }
}

export function checkHeaders({ headers }: IncomingMessage, apiKey: string | null, workspaceId?: string): void {
  const given = headers['x-api-key'] ?? headers.authorization?.replace(/^Bearer /, '');
  if (apiKey !== null && given !== apiKey) throw new Refusal(401, given ? 'invalid API key' : 'an API key is required');
  if (headers['anthropic-workspace-id'] !== workspaceId)
    throw new Refusal(400, 'anthropic-workspace-id is required when authenticating with an identity-linked API key');
  if (!headers['anthropic-version']) throw new Refusal(400, 'anthropic-version: header is required');
  if (Number(headers['content-length']) > LARGEST_BODY_BYTES)
    throw new Refusal(413, 'Request exceeds the maximum size');
}

export async function readBody(incoming: IncomingMessage): Promise<Body> {
  try {
    return requestBody.parse(JSON.parse(await text(incoming)));
  } catch (error) {
    if (error instanceof z.ZodError) throw new Refusal(400, z.prettifyError(error));
    if (error instanceof SyntaxError) throw new Refusal(400, 'The request body is not valid JSON');
    throw error;
  }
}
