import type { JsonObject } from '../../domain/json.ts';
import type { Rejection } from '../../domain/reasons.ts';
import type { Span } from '../spans/span.ts';

interface Format {
  /** As the message about an unknown file lists it. */
  readonly name: string;
  /** By shape alone. It runs on every record, so it must be quick to say no. */
  recognises(value: JsonObject): boolean;
}

/** A format in which one value holds a whole conversation. */
export interface ChatFormat extends Format {
  /** The fields of a trace record. */
  toFields(value: JsonObject): JsonObject;
}

/** A format in which a trace is a tree of steps, which may be spread over values and files. */
export interface SpanFormat extends Format {
  /** A rejection among the spans stands for those that could not be read. */
  toSpans(value: JsonObject): (Span | Rejection)[];
}
