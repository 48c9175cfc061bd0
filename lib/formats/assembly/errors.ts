import type { Span } from '../../domain/span.ts';
import { asLabel, withoutUndefined } from '../spans/values.ts';

/** LangGraph pauses and hands over by raising, which its tracers record as an error. */
const CONTROL_FLOW = /^(?:[\w.]+\.)?(?:GraphInterrupt|NodeInterrupt|ParentCommand)\b/;

interface SpanError {
  readonly message: string;
  readonly type?: string;
}

export function errorOf({ failed, statusMessage, attributes, events, name }: Span): SpanError | undefined {
  if (!failed) return undefined;
  const exception = events.findLast((event) => event.name === 'exception')?.attributes ?? {};
  const type = asLabel(exception['exception.type'] ?? attributes['error.type']);
  const message = statusMessage || (asLabel(exception['exception.message']) ?? type ?? `${name || 'A span'} failed`);
  return CONTROL_FLOW.test(type ?? message) ? undefined : withoutUndefined({ message, type });
}
