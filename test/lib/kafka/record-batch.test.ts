// Batches written here by hand, and by kafkajs. test/cluster/compressed.test.ts has those of librdkafka and Java.
import { createRequire } from 'node:module';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { compressFrameSync } from 'lz4-napi';
import { compressSync as snappy } from 'snappy';
import { expect, test } from 'vitest';
import { MEGABYTE } from '../../../lib/domain/limits.ts';
import { UNPACKERS } from '../../../lib/kafka/codecs.ts';
import { recordsIn, splitBatches, voidBatches } from '../../../lib/kafka/record-batch.ts';

const kafkajs = (path) => createRequire(import.meta.url)(`kafkajs/src/protocol/recordBatch/${path}/index.js`);
const [{ RecordBatch }, Record] = [kafkajs('v0'), kafkajs('record/v0')];

const slices = (bytes, size) =>
  Array.from({ length: Math.ceil(bytes.length / size) }, (_, i) => bytes.subarray(i * size, (i + 1) * size));

function xerial(bytes) {
  const blocks = slices(bytes, 32_768).map((slice) => snappy(slice));
  const lengthOf = ({ length }) => Buffer.from(length.toString(16).padStart(8, '0'), 'hex');
  return Buffer.concat([
    Buffer.from('\x82SNAPPY\0\0\0\0\x01\0\0\0\x01', 'latin1'),
    ...blocks.flatMap((b) => [lengthOf(b), b]),
  ]);
}

/** A frame whose blocks are either plain or one byte repeated. */
function zstd(bytes) {
  const blocks = slices(bytes, 131_072).flatMap((slice, i, all) => {
    const isRun = slice.equals(Buffer.alloc(slice.length, slice[0]));
    const header = Buffer.alloc(3);
    header.writeUIntLE(slice.length * 8 + (isRun ? 2 : 0) + Number(i === all.length - 1), 0, 3);
    return [header, isRun ? slice.subarray(0, 1) : slice];
  });
  return Buffer.concat([Buffer.from('28b52ffd0038', 'hex'), ...blocks]);
}

const CODECS = [
  ['none', 0, (bytes) => bytes],
  ['gzip', 1, (bytes) => gzipSync(bytes, { level: 1 })],
  ["Java's snappy", 2, xerial],
  ['lz4', 3, (bytes) => compressFrameSync(bytes)],
  ['lz4 with checksums', 3, (bytes) => compressFrameSync(bytes, { blockChecksums: true, contentChecksum: true })],
  ['zstd', 4, zstd],
];

const written = (values) =>
  values.map((value, offsetDelta) =>
    Record({ offsetDelta, timestampDelta: 300, key: 'k', value, headers: { h: 'x' } }),
  );

const batchOf = (values, codec, compress) => ({
  firstOffset: 100,
  lastOffset: 99 + values.length,
  codec,
  packed: compress(Buffer.concat(written(values).map(({ buffer }) => buffer))),
});

async function read(batch, from = 0) {
  const all = [];
  for await (const records of recordsIn(batch, from)) all.push(...records);
  return all;
}

test.for([...CODECS, ["librdkafka's snappy", 2, (bytes) => snappy(bytes)]])(
  '%s: records of any size come out as they went in, from any offset',
  async ([, codec, compress]) => {
    const value = fc
      .tuple(fc.uint8Array({ minLength: 1 }), fc.constantFrom(0, 1, 60, 200, 33_000, 300_000))
      .map(([pattern, size]) => Buffer.alloc(size, pattern));
    const property = fc.asyncProperty(fc.array(value, { minLength: 1 }), fc.nat(3), async (values, skipped) => {
      const records = await read(batchOf(values, codec, compress), 100 + skipped);
      expect(records.map(({ offset, value }) => [offset, values[offset - 100].equals(value)])).toEqual(
        values.map((_, i) => [100 + i, true]).slice(skipped),
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  },
);

const HUGE = Buffer.alloc(66 * MEGABYTE);

test.for(CODECS.slice(1))(
  '%s: a record over the limit is passed over in small pieces',
  { tags: 'large' },
  async ([, codec, compress]) => {
    const batch = batchOf([Buffer.from('before'), HUGE, Buffer.from('after')], codec, compress);
    expect((await read(batch)).map(({ offset, value, fault }) => [offset, fault?.reason ?? `${value}`])).toEqual([
      [100, 'before'],
      [101, 'too_large'],
      [102, 'after'],
    ]);
    for await (const piece of UNPACKERS[codec](batch.packed)) expect(piece.length).toBeLessThanOrEqual(4 * MEGABYTE);
  },
);

test('a great many tiny records come a few at a time', { tags: 'large' }, async () => {
  const sizes = [];
  const batch = batchOf(Array(4500).fill(Buffer.from('x')), 0, (bytes) => bytes);
  for await (const records of recordsIn(batch, 0)) sizes.push(records.length);
  expect(sizes).toEqual([2000, 2000, 500]);
});

test.for([
  ['undecodable', 1, (bytes) => gzipSync(bytes).subarray(0, 12)],
  ['undecodable', 7, (bytes) => bytes],
  ['too_large', 2, () => Buffer.from('8080808002', 'hex')],
])('guarantee 1: each record of a batch that cannot be unpacked is %s (%#)', async ([reason, codec, compress]) => {
  const records = await read(batchOf(['a', 'b', 'c'], codec, compress), 101);
  expect(records).toMatchObject([101, 102].map((offset) => ({ offset, fault: { reason } })));
});

test('a fetch is split into its whole batches', async () => {
  const header = { firstOffset: 7, lastOffsetDelta: 1, maxTimestamp: 1234, producerId: 5, transactional: true };
  const { buffer } = await RecordBatch({ ...header, records: written(['a', 'b']) });
  const batches = splitBatches(Buffer.concat([buffer, buffer.subarray(0, -1)]));
  expect(batches).toMatchObject([
    { firstOffset: 7, lastOffset: 8, timestamp: 1234, producerId: '5', inTransaction: true, isControl: false },
  ]);
  expect((await read(batches[0])).map(({ value }) => `${value}`)).toEqual(['a', 'b']);
});

test('of transactions that overlap, the aborted are void, even those that began before the fetch', () => {
  const batches = ['b', 'a', 'c', 'B', 'b', 'A', 'C', 'B'].map((letter, i) => ({
    lastOffset: 10 + i,
    producerId: letter.toLowerCase(),
    inTransaction: true,
    isControl: letter < 'a',
  }));
  const aborted = [
    { producerId: 'a', firstOffset: '3' },
    { producerId: 'b', firstOffset: '1' },
  ];
  const skipped = voidBatches(batches, aborted);
  expect(batches.filter((batch) => !skipped.has(batch)).map(({ lastOffset }) => lastOffset)).toEqual([12, 14]);
});
