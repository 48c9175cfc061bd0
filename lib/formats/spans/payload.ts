// Spans as the archive and the spans topic hold them. schemas/protobuf/spans.proto describes the bytes.
import { hash } from 'node:crypto';
import protobuf from 'protobufjs/minimal.js';
import { groupBy, sumOf } from '../../domain/collections.ts';
import type { SpansPart } from '../../domain/flow.ts';
import type { Attributes, Span, TraceSpans } from '../../domain/span.ts';
import { userOf } from '../assembly/assemble.ts';
import { LONG_TEXT_BYTES, longTextsOf, setLongText } from './long-texts.ts';
import { messageType } from './protobuf.ts';
import { isBareScore } from './scores.ts';
import { packLists } from './values.ts';

interface StoredAttribute {
  readonly name: string;
  readonly text?: string;
  readonly utf8?: Buffer;
  readonly chunks?: number[];
  readonly number?: number;
  readonly flag?: boolean;
}

interface Chunk {
  readonly id: string;
  readonly utf8?: Buffer;
}

type Stored<Fields> = Omit<Fields, 'attributes' | 'events' | 'resource'> & { attributes: StoredAttribute[] };

interface StoredSpans {
  readonly traceId: string;
  readonly resources: Stored<unknown>[];
  readonly spans: (Stored<Span> & { resource: number; events: Stored<Span['events'][number]>[] })[];
  readonly chunks: Chunk[];
}

const CHUNK_BYTES = 2048;

/** Erasure searches payloads for whole words, and protobuf's tags and lengths can read as letters. */
const spaced = (text: string): string => ` ${text} `;
const unspaced = (text: string): string => text.slice(1, -1);
const SPACE = Buffer.from(' ');

const [END_OF_OBJECT, END_OF_LINE] = [Buffer.from('},'), Buffer.from('\n')];

/** Texts that begin alike are cut alike. A cut follows a JSON object or a line, so it never splits a word or a name. */
function* chunksOf(utf8: Buffer): Generator<Buffer> {
  const delimiter = '[{"'.includes(String.fromCharCode(utf8[0] ?? 0)) ? END_OF_OBJECT : END_OF_LINE;
  for (let start = 0, end = 0; start < utf8.length; start = end) {
    const found = utf8.indexOf(delimiter, start + CHUNK_BYTES);
    end = found < 0 ? utf8.length : found + delimiter.length;
    yield utf8.subarray(start, end);
  }
}

type Encoded = Pick<SpansPart, 'payload' | 'chunks'>;

function encodeSpans(traceId: string, spans: readonly Span[], writer: protobuf.Writer): Encoded {
  const chunks: Chunk[] = [];
  const indexes = new Map<string, number>();

  function indexOf(utf8: Buffer): number {
    const id = hash('sha256', utf8, 'base64').slice(0, 16);
    const index = indexes.get(id) ?? chunks.push({ id, utf8: Buffer.concat([SPACE, utf8, SPACE]) }) - 1;
    indexes.set(id, index);
    return index;
  }

  function stored(given: Attributes): StoredAttribute[] {
    const attributes = packLists(given);
    const longTexts = longTextsOf(attributes);
    return Object.keys(attributes).map((name) => {
      const value = longTexts?.get(name)?.utf8() ?? attributes[name] ?? '';
      if (typeof value === 'number') return { name, number: value };
      if (typeof value === 'boolean') return { name, flag: value };
      if (value.length < LONG_TEXT_BYTES) return { name, text: spaced(value.toString()) };
      return { name, chunks: Array.from(chunksOf(typeof value === 'string' ? Buffer.from(value) : value), indexOf) };
    });
  }

  const resources = new Map([...new Set(spans.map((span) => span.resource))].map((resource, i) => [resource, i]));
  const message: StoredSpans = {
    traceId,
    resources: [...resources.keys()].map((resource) => ({ attributes: stored(resource) })),
    spans: spans.map((span) => ({
      ...span,
      name: spaced(span.name),
      statusMessage: spaced(span.statusMessage),
      attributes: stored(span.attributes),
      resource: resources.get(span.resource) ?? 0,
      events: span.events.map((event) => ({ ...event, attributes: stored(event.attributes) })),
    })),
    chunks,
  };
  return {
    payload: messageType('spans', 'Spans').encode(message, writer.reset()).finish(),
    chunks: [...indexes.keys()],
  };
}

/** A field that was not sent reads as its default, from the prototype. */
const has = (message: object, field: string): boolean => Object.hasOwn(message, field);

/**
 * The spans in some payloads of one trace. A text is left out if one of its chunks is in none of them.
 * Throws where a payload was not made by `toSpansParts`.
 */
export function readSpans(payloads: readonly Uint8Array[]): TraceSpans & Pick<SpansPart, 'chunks'> {
  const messages = payloads.map((payload) => messageType('spans', 'Spans').decode(payload) as unknown as StoredSpans);
  const known = new Map<string, Buffer | undefined>();
  for (const chunk of messages.flatMap((message) => message.chunks)) {
    if (has(chunk, 'utf8')) known.set(chunk.id, chunk.utf8?.subarray(1, -1));
  }

  function spansOf(message: StoredSpans): Span[] {
    const chunks = message.chunks.map(({ id }) => known.get(id));
    function restored(list: readonly StoredAttribute[]): Attributes {
      const attributes: Attributes = {};
      for (const item of list) {
        const { name } = item;
        const pieces = has(item, 'utf8') ? [item.utf8?.subarray(1, -1)] : (item.chunks ?? []).map((i) => chunks[i]);
        if (has(item, 'text')) attributes[name] = unspaced(item.text ?? '');
        else if (pieces.length === 0) attributes[name] = (has(item, 'number') ? item.number : item.flag) ?? false;
        else if (pieces.every((piece) => piece !== undefined)) {
          const bytes = sumOf(pieces, (piece) => piece.length);
          setLongText(attributes, name, { bytes, utf8: () => Buffer.concat(pieces, bytes) });
        }
      }
      return attributes;
    }
    const resources = message.resources.map((resource) => restored(resource.attributes));
    return message.spans.map((span) => ({
      traceId: message.traceId,
      id: span.id,
      parentId: span.parentId,
      root: span.root,
      name: unspaced(span.name),
      start: span.start,
      end: span.end,
      failed: span.failed,
      statusMessage: unspaced(span.statusMessage),
      attributes: restored(span.attributes),
      resource: resources[span.resource] ?? {},
      events: span.events.map(({ name, time, attributes }) => ({
        name,
        time,
        attributes: restored(attributes),
      })),
    }));
  }

  return {
    kind: 'spans',
    trace_id: messages[0]?.traceId ?? '',
    spans: messages.flatMap(spansOf),
    chunks: [...known.keys()],
  };
}

/** The payload without the text of the chunks that are `archived` already. */
export function withoutChunks(payload: Uint8Array, archived: ReadonlySet<string>): Uint8Array {
  const type = messageType('spans', 'SpansEnvelope');
  const envelope = type.decode(payload) as unknown as Pick<StoredSpans, 'chunks'>;
  const chunks = envelope.chunks.map((chunk) => (archived.has(chunk.id) ? { id: chunk.id } : chunk));
  return type.encode({ ...envelope, chunks }).finish();
}

function toSpansPart(trace_id: string, spans: readonly Span[], { payload, chunks }: Encoded): SpansPart {
  const ready = spans.some((span) => span.root || span.failed);
  const onlyScores = spans.every(isBareScore);
  return { kind: 'spans', trace_id, spans, user_id: userOf(spans), ready, onlyScores, payload, chunks };
}

/** Throws as `readSpans` does. */
export function readSpansPart(payload: Uint8Array): SpansPart {
  const { trace_id, spans, chunks } = readSpans([payload]);
  return toSpansPart(trace_id, spans, { payload, chunks });
}

/** One part for each trace that these spans belong to. */
export function* toSpansParts(spans: readonly Span[]): Generator<SpansPart> {
  // One writer grows its buffer once for all the traces.
  const writer = protobuf.Writer.create();
  for (const [trace_id, own] of groupBy(spans, (span) => span.traceId)) {
    yield toSpansPart(trace_id, own, encodeSpans(trace_id, own, writer));
  }
}
