import { isObject, type JsonObject } from '../../domain/json.ts';
import { type Rejection, reject } from '../../domain/stage.ts';
import { isOtlpRequest, readOtlpRequest } from '../otlp/request.ts';
import type { SpanFormat } from './format.ts';

export function invalidSpans(count: number): Rejection {
  return reject('invalid_record', `${count} of the spans had no valid trace id or span id`);
}

/** Tempo's second API wraps the request in `trace`. */
const requestIn = (value: JsonObject): JsonObject => (isObject(value.trace) ? value.trace : value);

export const otlp: SpanFormat = {
  name: 'OTLP JSON',
  // The Collector's file exporter may write metrics to the same file. They hold no spans.
  recognises: (value) => isOtlpRequest(requestIn(value)) || Array.isArray(value.resourceMetrics),
  toSpans(value) {
    const { spans, invalid } = readOtlpRequest(requestIn(value));
    return invalid > 0 ? [...spans, invalidSpans(invalid)] : spans;
  },
};
