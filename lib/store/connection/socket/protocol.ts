// HTTP/2 over the socket, one stream a call. The request holds the arguments, and a trailer any error.
import { messageOf, OutageError } from '../../../domain/errors.ts';
import { QueryError } from '../errors.ts';

export type Method = 'rows' | 'command' | 'insert' | 'readOnly' | 'exclusive';

export const OUTCOME_TRAILER = 'goldpan-outcome';

const FINE = 'fine';
const MAX_MESSAGE_LENGTH = 8000;

export function encodeOutcome(failure?: { error: unknown }): string {
  if (!failure) return FINE;
  const kind = failure.error instanceof OutageError ? 'outage' : 'refused';
  return `${kind} ${Buffer.from(messageOf(failure.error).slice(0, MAX_MESSAGE_LENGTH)).toString('base64')}`;
}

export function throwUnlessFine(outcome: string | undefined): void {
  if (outcome === FINE) return;
  if (outcome === undefined)
    throw new OutageError('`goldpan serve` stopped before this command was done. Run it again.');
  const [kind, encoded = ''] = outcome.split(' ');
  const message = Buffer.from(encoded, 'base64').toString();
  throw kind === 'outage' ? new OutageError(message) : new QueryError(message);
}
