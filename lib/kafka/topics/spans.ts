import type { SpansPart } from '../../domain/flow.ts';
import { reject } from '../../domain/reasons.ts';
import { readSpans, toSpansPart } from '../../formats/spans/payload.ts';
import type { Topic } from '../topic.ts';

const UNDECODABLE = reject('undecodable', 'the message does not hold the spans of a trace');

/** Keyed by trace, so that one assembler sees when a trace has gone quiet. Nothing but that timing depends on it. */
export const SPANS: Topic<SpansPart> = {
  name: 'traces.spans',
  schema: 'spans',
  key: ({ trace_id }) => trace_id,
  toAvro: ({ payload }) => ({ spans: Buffer.from(payload.buffer, payload.byteOffset, payload.length) }),
  fromAvro({ spans }: { spans: Buffer }) {
    try {
      const part = toSpansPart(readSpans([spans]), spans);
      return part.trace_id === '' ? UNDECODABLE : part;
    } catch {
      return UNDECODABLE;
    }
  },
};
