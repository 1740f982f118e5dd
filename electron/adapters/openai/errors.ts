import { APIConnectionError, APIError } from 'openai';
import { z } from 'zod';
import { ReverieError } from '#shared/errors.ts';
import { usualAddress } from '#shared/providers.ts';
import {
  cutShort,
  keyNeededBy,
  keyOf,
  outOfCredit,
  quote,
  refusal,
  unexpected,
  unreachable,
} from '../model-servers/index.ts';
import type { Connection } from './connection.ts';

const OUT_OF_MONEY = /insufficient_quota|credit_balance_exhausted|spend_limit_exceeded/;
/** Gemini says so with a 400. */
const BAD_KEY = /API key (not valid|expired)|pass a valid API key/i;

const Told = z.object({
  message: z.string().optional(),
  code: z.union([z.string(), z.number()]).nullish(),
  type: z.string().nullish(),
});
/** Gemini wraps its body in an array, and LM Studio gives a bare string. */
const Body = z.union([
  z.tuple([z.object({ error: Told })]).transform(([{ error }]) => error),
  z.string().transform((message): z.infer<typeof Told> => ({ message })),
  Told,
]);

interface Complaint {
  status: number;
  message: string;
  /** Its code and type, which say more than the status does. */
  kind: string;
  headers: Headers | undefined;
}

function isApiError(error: unknown): error is APIError {
  return error instanceof APIError && !(error instanceof APIConnectionError);
}

/** What the server said against a request; null if the error is not the server's. */
export function complaintIn(error: unknown): Complaint | null {
  if (!isApiError(error)) return null;
  const { message = error.message, code, type } = Body.safeParse(error.error).data ?? {};
  // An error inside a stream has no status, though its code may be one.
  const status = error.status ?? (typeof code === 'number' ? code : 500);
  return { status, message, kind: `${code ?? ''} ${type ?? ''}`, headers: error.headers };
}

function fromComplaint({ status, message, kind, headers }: Complaint, connection: Connection): ReverieError {
  if (status === 401 || BAD_KEY.test(message))
    return keyOf(connection) === null
      ? keyNeededBy(connection.title)
      : new ReverieError('bad-key', `${connection.title} refused the API key. Check it in Settings.`);
  if (status === 402 || OUT_OF_MONEY.test(kind)) return outOfCredit(connection.title);
  const tooLong = /context_length_exceeded|exceed_context_size/.test(kind);
  return refusal(tooLong ? 413 : status, quote(message, connection), headers, connection);
}

/** Turns whatever a call threw into an error for a person. A server's error is not kept as the cause: it may hold the key. */
export function explain(error: unknown, connection: Connection, signal: AbortSignal | undefined): ReverieError {
  if (signal?.aborted) return new ReverieError('cancelled', 'Cancelled.');
  if (error instanceof ReverieError) return error;
  if (error instanceof APIConnectionError) {
    return unreachable(error, connection, connection.preset ? usualAddress(connection.preset) : undefined);
  }
  const complaint = complaintIn(error);
  if (complaint) return fromComplaint(complaint, connection);
  // How fetch says that a response's connection was closed.
  if (error instanceof TypeError && error.message === 'terminated') return cutShort();
  return unexpected(error, 'Chat Completions');
}
