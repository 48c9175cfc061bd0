/** Wrong usage or a refusal: exit status 2. The message says what to change and holds no personal data. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
}

/** Something outside Goldpan failed: a service waits it out, and a command exits with status 3. */
export class OutageError extends Error {
  override readonly name = 'OutageError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a Node.js system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

export class DiskFullError extends OutageError {
  constructor(message = 'The disk that holds the store is full. Free some space and try again.') {
    super(message);
  }
}
