/** A list or a map is held as its JSON text, which is how most SDKs send one anyway. */
export type AttributeValue = string | number | boolean;
export type Attributes = Record<string, AttributeValue>;

export interface SpanEvent {
  readonly name: string;
  /** Epoch microseconds. */
  readonly time: number;
  readonly attributes: Attributes;
}

/**
 * A span, or a fragment of one: a log record, a score, or half of a run that was reported in two.
 * Fragments with one id are merged. Whatever a fragment does not know is empty or zero.
 */
export interface Span {
  readonly traceId: string;
  readonly id: string;
  readonly parentId: string;
  /** The outermost span of its process, which ends last. */
  readonly root: boolean;
  readonly name: string;
  /** Epoch microseconds. */
  readonly start: number;
  readonly end: number;
  readonly failed: boolean;
  readonly statusMessage: string;
  readonly attributes: Attributes;
  readonly resource: Attributes;
  readonly events: readonly SpanEvent[];
}

/** Some spans of one trace. */
export interface TraceSpans {
  readonly kind: 'spans';
  readonly trace_id: string;
  readonly spans: readonly Span[];
}
