/** What went wrong, for programs. Scripts read these, so a code is never renamed. */
export type ErrorCode =
  | 'invalid-input'
  | 'too-large'
  | 'not-found'
  | 'forbidden'
  | 'conflict'
  | 'cancelled'
  | 'unavailable'
  | 'internal'
  | 'store-too-new'
  | 'not-a-store'
  | 'store-damaged'
  | 'store-busy'
  | 'disk-full'
  | 'read-only'
  | 'bad-config'
  | 'unknown-format'
  | 'unreadable-file'
  | 'no-model'
  | 'no-key'
  | 'bad-key'
  | 'no-credit'
  | 'rate-limited'
  | 'overloaded'
  | 'connection-lost'
  | 'prompt-too-long'
  | 'request-refused'
  | 'bad-reply'
  | 'over-budget'
  | 'download-refused'
  | 'download-failed'
  | 'model-damaged'
  | 'model-crashed';

/** An error as it crosses a process boundary, or rests in the store. */
export interface Failure {
  code: ErrorCode;
  message: string;
}

/** The one shape of error. Its message tells a person the cause and the next step. */
export class ReverieError extends Error {
  override readonly name = 'ReverieError';
  readonly code: ErrorCode;
  /** How long the other side asked us to wait, where it said. */
  readonly retryAfterMs: number | undefined;

  constructor(code: ErrorCode, message: string, options: { cause?: unknown; retryAfterMs?: number } = {}) {
    super(message, { cause: options.cause });
    this.code = code;
    this.retryAfterMs = options.retryAfterMs;
  }
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is ReverieError {
  return error instanceof ReverieError && codes.includes(error.code);
}

export function toFailure(error: unknown): Failure {
  if (error instanceof ReverieError) return { code: error.code, message: error.message };
  if (error instanceof Error && error.name === 'AbortError') return { code: 'cancelled', message: 'Cancelled.' };
  return { code: 'internal', message: error instanceof Error ? error.message : String(error) };
}

export function fromFailure(failure: Failure): ReverieError {
  return new ReverieError(failure.code, failure.message);
}
