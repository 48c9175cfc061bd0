// What Avro cannot say of the inner topics. A record that broke one of these would stop a stage or fail a whole insert.
import { z } from 'zod';
import type { TraceRecord } from '../../domain/trace.ts';

export const traceKey = z.string().regex(/^[0-9a-f]{32}$/);

const count = z.int().nonnegative();

export const decisionAndFacts = z.object({
  decision: z.object({
    trace_key: traceKey,
    revision: z.object({ configuration: count, parts: count, content_hash: z.string().regex(/^[0-9a-f]{16}$/) }),
    arrived_at: count,
  }),
  facts: z.object({
    timestamp: z.iso.datetime(),
    message_count: count,
    user_turns: count,
    input_length: count,
    tool_calls: count,
  }),
});

export const privacyCounts = z.object({ hits: z.array(z.object({ count })), scanned: z.record(z.string(), count) });

const conversation = z.object({
  messages: z.array(z.object({ content: z.union([z.string(), z.null(), z.array(z.object({}))]) })),
});

/** The record has been through the reader once, and a second pass could refuse a stand-in. */
export function parseTrace(json: string): TraceRecord {
  const trace: TraceRecord = JSON.parse(json);
  conversation.parse(trace);
  return trace;
}
