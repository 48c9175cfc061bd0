import { textOf } from '../../lib/domain/conversation.ts';
import { MAX_MESSAGES, MAX_RECORD_BYTES, MEGABYTE } from '../../lib/domain/limits.ts';
import { type Message, markCut, type TraceRecord } from '../../lib/domain/trace.ts';

/** Each end of a cut conversation. Together they leave room for the other fields, and for what the filter adds. */
const ONE_END = { bytes: MAX_RECORD_BYTES / 4, messages: MAX_MESSAGES / 2 };
const MAX_FIELD_BYTES = MEGABYTE;
/** A record within the limit gains defaults when it is read, and is still stored whole. */
const ADDED_BY_READING = MEGABYTE;
const SHORTENED_LENGTH = 100_000;

const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value) ?? '');

const shortened = (text: string): string => text.slice(0, SHORTENED_LENGTH).replace(/\S{0,1000}$/, '');

function leading(messages: readonly Message[]): Message[] {
  const kept: Message[] = [];
  let bytes = 0;
  for (const message of messages.slice(0, ONE_END.messages)) {
    const { role, name, tool_call_id } = message;
    const fits = bytesOf(message) <= ONE_END.bytes / 2;
    const short = fits ? message : { role, name, tool_call_id, content: shortened(textOf(message)) };
    bytes += bytesOf(short);
    if (bytes > ONE_END.bytes) break;
    kept.push(short);
  }
  return kept;
}

/** Undefined for a text longer than a string can be. */
function tryJson(trace: TraceRecord): Buffer | undefined {
  try {
    return Buffer.from(JSON.stringify(trace));
  } catch {
    return undefined;
  }
}

/**
 * The trace as JSON. Parts within the limit can add up to a trace past it. Such a trace keeps its labels, its error and
 * both ends of its conversation, and `metadata.goldpan_cut` says what it lost.
 */
export function fitToLimit(trace: TraceRecord): Buffer {
  const json = trace.messages.length <= MAX_MESSAGES ? tryJson(trace) : undefined;
  return json && json.length <= MAX_RECORD_BYTES + ADDED_BY_READING ? json : Buffer.from(JSON.stringify(cut(trace)));
}

function cut(trace: TraceRecord): TraceRecord {
  const { messages, ...fields } = trace;
  const start = leading(messages);
  const end = leading(messages.slice(start.length).reverse()).reverse();
  const large = Object.entries(fields).flatMap(([name, value]) => (bytesOf(value) > MAX_FIELD_BYTES ? name : []));
  const kept: Partial<TraceRecord> = Object.fromEntries(
    Object.entries(fields).filter(([name]) => !large.includes(name)),
  );
  if (large.includes('error')) kept.error = { message: shortened(trace.error?.message ?? '') };
  return markCut(
    { ...kept, trace_id: trace.trace_id, messages: [...start, ...end] },
    { messages_left_out: messages.length - start.length - end.length, fields_left_out: large },
  );
}
