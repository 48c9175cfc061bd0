// Kafka's record batches, version 2: https://kafka.apache.org/documentation/#recordbatch
// A fetch is limited by its size on the wire. So its batches stay packed, and each is unpacked as its records are used.

import { MAX_RECORD_BYTES, MEGABYTE } from '../domain/limits.ts';
import { type Rejection, reject } from '../domain/stage.ts';
import { TOO_LARGE } from '../formats/files/json.ts';
import { BlockTooLargeError, MAX_SNAPPY_BLOCK_BYTES, UNPACKERS } from './codecs.ts';

/** Pseudonyms can be longer than the values that they replace, so a filtered trace needs room to grow. */
export const MAX_MESSAGE_BYTES = 2 * MAX_RECORD_BYTES;

/** With its key and headers. */
export const MAX_WIRE_RECORD_BYTES = MAX_MESSAGE_BYTES + MEGABYTE;

export interface PackedBatch {
  readonly firstOffset: number;
  readonly lastOffset: number;
  /** When the broker took it, in epoch milliseconds. */
  readonly timestamp: number;
  readonly producerId: string;
  readonly inTransaction: boolean;
  /** The broker's mark of a transaction's end. */
  readonly isControl: boolean;
  readonly codec: number;
  readonly packed: Buffer;
}

export interface KafkaRecord {
  readonly offset: number;
  /** All of it, with its key and headers. */
  readonly bytes: Buffer;
  readonly value: Buffer;
  /** Why it could not be unpacked, in which case it has no bytes. */
  readonly fault?: Rejection;
}

const AT = { length: 8, body: 12, version: 16, attributes: 21, lastDelta: 23, time: 35, producer: 43, records: 61 };

/** The batches that a fetch brought for one partition. The broker may cut the last one short. */
export function splitBatches(fetched: Buffer): PackedBatch[] {
  const batches: PackedBatch[] = [];
  for (let rest = fetched; rest.length >= AT.records; ) {
    if (rest[AT.version] !== 2) throw new Error('A topic has a message format from before Kafka 0.11.');
    const end = AT.body + rest.readUInt32BE(AT.length);
    if (end > rest.length) break;
    const firstOffset = Number(rest.readBigInt64BE());
    const attributes = rest.readUInt16BE(AT.attributes);
    batches.push({
      firstOffset,
      lastOffset: firstOffset + rest.readInt32BE(AT.lastDelta),
      timestamp: Number(rest.readBigInt64BE(AT.time)),
      producerId: String(rest.readBigInt64BE(AT.producer)),
      inTransaction: (attributes & 0x10) !== 0,
      isControl: (attributes & 0x20) !== 0,
      codec: attributes & 7,
      packed: rest.subarray(AT.records, end),
    });
    rest = rest.subarray(end);
  }
  return batches;
}

export interface AbortedTransaction {
  readonly producerId: string;
  readonly firstOffset: string;
}

/** The batches to skip: the broker's transaction markers, and those of aborted transactions. */
export function voidBatches(batches: readonly PackedBatch[], aborted: readonly AbortedTransaction[]): Set<PackedBatch> {
  const ahead = aborted.toSorted((a, b) => Number(b.firstOffset) - Number(a.firstOffset));
  const aborting = new Set<string | undefined>();
  const found = new Set<PackedBatch>();
  for (const batch of batches) {
    while (Number(ahead.at(-1)?.firstOffset) <= batch.lastOffset) aborting.add(ahead.pop()?.producerId);
    if (batch.isControl) aborting.delete(batch.producerId);
    if (batch.isControl || (batch.inTransaction && aborting.has(batch.producerId))) found.add(batch);
  }
  return found;
}

const NOTHING = Buffer.alloc(0);

/** A record's length takes at most 5 bytes, and no record is shorter than that. Its offset ends within its first 21. */
const [LENGTH_BYTES, HEAD_BYTES] = [5, 21];

const DAMAGED = reject('undecodable', 'the batch that holds the message cannot be decompressed');
const BLOCK_TOO_LARGE = reject(
  'too_large',
  `the message is in a snappy block of over ${MAX_SNAPPY_BLOCK_BYTES / MEGABYTE} MB; lower the producer's batch.size`,
);

/** Reads the zigzag varints and length-prefixed bytes that Kafka's records and Avro are both made of. */
export class Cursor {
  at = 0;
  readonly bytes: Buffer;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
  }

  /** A zigzag varint. */
  number(): number {
    let value = 0;
    for (let scale = 1, byte = 0x80; byte >= 0x80; scale *= 0x80) {
      byte = this.bytes.readUInt8(this.at++);
      value += (byte & 0x7f) * scale;
    }
    return value % 2 === 0 ? value / 2 : -(value + 1) / 2;
  }

  /** Passes bytes behind their length, which is -1 for none, and gives where they start. */
  skipField(): number {
    const length = Math.max(0, this.number());
    this.at += length;
    return this.at - length;
  }

  field(): Buffer {
    return this.bytes.subarray(this.skipField(), this.at);
  }
}

/** A tiny record takes far more memory as an object than as bytes, so this many are read at a time. */
const RECORDS_AT_ONCE = 2000;

/** Records that stand whole in `bytes`, where the next one starts, and how many bytes of it are needed. */
function readRecords(bytes: Buffer, firstOffset: number): { records: KafkaRecord[]; next: number; needed: number } {
  const records: KafkaRecord[] = [];
  const cursor = new Cursor(bytes);
  while (true) {
    const next = cursor.at;
    if (bytes.length - next < LENGTH_BYTES || records.length === RECORDS_AT_ONCE)
      return { records, next, needed: LENGTH_BYTES };
    const length = cursor.number();
    if (length <= 0) throw new RangeError('A record has no length.');
    const end = cursor.at + length;
    const isTooLarge = length > MAX_WIRE_RECORD_BYTES;
    const needed = isTooLarge ? HEAD_BYTES : end - next;
    if (bytes.length - next < needed) return { records, next, needed };
    // Past the attributes and the time.
    cursor.at++;
    cursor.number();
    const offset = firstOffset + cursor.number();
    if (isTooLarge) records.push({ offset, bytes: NOTHING, value: NOTHING, fault: TOO_LARGE });
    else {
      cursor.skipField();
      records.push({ offset, bytes: bytes.subarray(next, end), value: cursor.field() });
    }
    cursor.at = end;
  }
}

async function* unpack({ codec, packed, firstOffset }: PackedBatch): AsyncGenerator<KafkaRecord[]> {
  let [pieces, held, needed, skipping] = [[] as Buffer[], 0, LENGTH_BYTES, 0];
  for await (const whole of (UNPACKERS[codec] as (typeof UNPACKERS)[number])(packed)) {
    const piece = whole.subarray(skipping);
    skipping -= whole.length - piece.length;
    if (piece.length === 0) continue;
    pieces.push(piece);
    held += piece.length;
    while (held >= needed) {
      const bytes = pieces.length === 1 ? (pieces[0] as Buffer) : Buffer.concat(pieces);
      const read = readRecords(bytes, firstOffset);
      held = Math.max(0, bytes.length - read.next);
      [pieces, needed] = [held > 0 ? [bytes.subarray(read.next)] : [], read.needed];
      skipping = Math.max(0, read.next - bytes.length);
      yield read.records;
    }
  }
  if (held > 0) throw new RangeError('A record is cut short.');
}

/** The records from the offset `from` on, some at a time. Those that cannot be unpacked come with their fault. */
export async function* recordsIn(batch: PackedBatch, from: number): AsyncGenerator<KafkaRecord[]> {
  let next = Math.max(from, batch.firstOffset);
  try {
    for await (const records of unpack(batch)) {
      yield records.filter(({ offset }) => offset >= from);
      next = Math.max(next, (records.at(-1)?.offset ?? -1) + 1);
    }
  } catch (error) {
    const fault = error instanceof BlockTooLargeError ? BLOCK_TOO_LARGE : DAMAGED;
    for (; next <= batch.lastOffset; next++) yield [{ offset: next, bytes: NOTHING, value: NOTHING, fault }];
  }
}
