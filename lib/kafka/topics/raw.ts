import { isUtf8 } from 'node:buffer';
import type { RecordPart } from '../../domain/flow.ts';
import { isObject, type JsonObject } from '../../domain/json.ts';
import { type Rejection, reject } from '../../domain/reasons.ts';
import { parseJson } from '../../formats/files/json.ts';
import { readRecord } from '../../formats/files/record.ts';
import type { Topic } from '../topic.ts';

/** Avro has no type for a free-form value, so these come as JSON text. */
const JSON_TEXT_FIELDS = ['tools', 'steps', 'metadata'];

const bytesOf = (text: string | Buffer): Buffer => (typeof text === 'string' ? Buffer.from(text) : text);

/** A decoded Avro value as the JSON that its sender would have written. Bytes become text, so that the filter reads them. */
function plain(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Buffer.isBuffer(value)) return value.toString(isUtf8(value) ? 'utf8' : 'base64');
  if (Array.isArray(value)) return value.map(plain);
  // avsc wraps the value of a union whose branches JavaScript cannot tell apart.
  if ('unwrap' in value && typeof value.unwrap === 'function') return plain(value.unwrap());
  // A record has every field of its schema, and a map only the keys that were sent.
  const isMap = Object.getPrototypeOf(value) === Object.prototype;
  return Object.fromEntries(
    Object.entries(value).flatMap(([name, item]) => (item === null && !isMap ? [] : [[name, plain(item)]])),
  );
}

function readFields(record: JsonObject): RecordPart | Rejection {
  const { json, ...fields } = plain(record) as JsonObject;
  for (const name of JSON_TEXT_FIELDS) {
    const parsed = typeof fields[name] === 'string' ? parseJson(Buffer.from(fields[name])) : undefined;
    if (parsed?.kind === 'json') fields[name] = parsed.value;
  }
  const base = typeof json === 'string' ? parseJson(Buffer.from(json)) : { kind: 'json' as const, value: { json } };
  if (base.kind === 'reject') return base;
  if (!isObject(base.value)) return reject('invalid_record', 'a record must be a JSON object');
  return readRecord(Buffer.from(JSON.stringify({ ...base.value, ...fields })));
}

type Sent = { readonly trace_id?: string; readonly payload: Uint8Array };

const MESSAGES: Omit<Topic<never, Sent>, 'fromAvro' | 'traceKey'> = {
  name: 'traces.raw',
  schema: 'raw-record',
  open: true,
  key: ({ trace_id }) => trace_id ?? null,
  toAvro: ({ payload }) => ({ json: Buffer.from(payload.buffer, payload.byteOffset, payload.length) }),
};

/** Whichever way a record is written, it goes through the reader that files go through. */
export const RAW: Topic<RecordPart, Sent> = {
  ...MESSAGES,
  fromAvro(record: unknown) {
    if (!isObject(record)) return reject('invalid_record', 'the schema must be that of an Avro record');
    const { json } = record;
    const isJsonAlone = Object.entries(record).every(([name, value]) => name === 'json' || value === null);
    return isJsonAlone && (typeof json === 'string' || Buffer.isBuffer(json))
      ? readRecord(bytesOf(json))
      : readFields(record);
  },
  traceKey: ({ trace_id }, identity) => identity.traceKey(trace_id),
};

export interface Envelope {
  readonly json?: unknown;
}

/** The same messages, unread, for a retry of one whose `json` holds another format than a trace record. */
export const RAW_ENVELOPES: Topic<Envelope, Sent> = { ...MESSAGES, fromAvro: ({ json }: Envelope) => ({ json }) };
