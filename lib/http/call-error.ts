import { messageOf, OutageError } from '../domain/errors.ts';

interface Details {
  readonly retryable?: boolean;
  readonly retryAfterMs?: number | undefined;
  readonly rejected?: boolean;
  readonly said?: string;
}

/** A call to something outside that gave no usable answer. */
export class CallError extends OutageError {
  readonly retryable: boolean;
  readonly retryAfterMs: number | undefined;
  /** The other side was there, and could make nothing of the request. */
  readonly rejected: boolean;
  /** What the other side said. It may hold personal data, so it is never part of `message`. */
  readonly said: string;

  constructor(message: string, { retryable = true, retryAfterMs, rejected = false, said = '' }: Details = {}) {
    super(message);
    this.retryable = retryable;
    this.retryAfterMs = retryAfterMs;
    this.rejected = rejected;
    this.said = said.trim();
  }
}

/** The error with what the other side said. It must pass the privacy filter before anyone sees it. */
export function unfilteredAccount(error: unknown): string {
  return error instanceof CallError && error.said ? `${error.message}: ${error.said}` : messageOf(error);
}
