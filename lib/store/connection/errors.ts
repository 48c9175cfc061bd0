import { DiskFullError, messageOf, OutageError } from '../../domain/errors.ts';

/** ClickHouse refused a statement, and would refuse it again. */
export class QueryError extends Error {
  override readonly name = 'QueryError';
}

/** For a statement of work that outlasted its store, such as housekeeping. */
export const storeClosed = (): OutageError => new OutageError('The store was closed.');

const TRANSIENT = new Set([
  'CANNOT_ALLOCATE_MEMORY',
  'CANNOT_CLOSE_FILE',
  'CANNOT_FSYNC',
  'CANNOT_OPEN_FILE',
  'CANNOT_READ_FROM_FILE_DESCRIPTOR',
  'CANNOT_SCHEDULE_TASK',
  'CANNOT_WRITE_TO_FILE_DESCRIPTOR',
  'ABORTED',
  'ASYNC_LOAD_CANCELED',
  'DEADLOCK_AVOIDED',
  'MEMORY_LIMIT_EXCEEDED',
  'NETWORK_ERROR',
  // What a server that shuts down answers to the queries in hand.
  'QUERY_WAS_CANCELLED',
  'SERVER_OVERLOADED',
  'SOCKET_TIMEOUT',
  'TABLE_IS_READ_ONLY',
  'TIMEOUT_EXCEEDED',
  'TOO_MANY_PARTS',
  'TOO_MANY_SIMULTANEOUS_QUERIES',
]);

function typeOf(error: unknown): string {
  if (error instanceof Error && 'type' in error && typeof error.type === 'string') return error.type;
  return [...messageOf(error).matchAll(/\(([A-Z][A-Z_0-9]{4,})\)/g)].at(-1)?.[1] ?? 'UNKNOWN';
}

export function isDiskFull(error: unknown): boolean {
  return typeOf(error) === 'NOT_ENOUGH_SPACE' || /no space left on device|quota exceeded/i.test(messageOf(error));
}

/** Sorts an error of the engine. One from an insert quotes the rows, so only its type is kept. */
export function engineError(error: unknown, insertedInto?: string): Error {
  const type = typeOf(error);
  if (isDiskFull(error)) return new DiskFullError();
  const message = insertedInto ? `ClickHouse refused rows for ${insertedInto} (${type})` : messageOf(error).trim();
  return TRANSIENT.has(type) ? new OutageError(message) : new QueryError(message);
}
