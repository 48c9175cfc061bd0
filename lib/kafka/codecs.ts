// Kafka's compression formats. A few megabytes can unpack to gigabytes, so each is read a piece at a time.
import { createGunzip } from 'node:zlib';
import { Decompress as ZstdStream } from 'fzstd';
import { compressFrame, decompressFrame } from 'lz4-napi';
import { uncompressSync as uncompressSnappy } from 'snappy';
import { MEGABYTE } from '../domain/limits.ts';

type Pieces = Iterable<Buffer> | AsyncIterable<Buffer>;

/** A snappy block can only be unpacked whole. Java's are 32 kB, while librdkafka makes one of a whole batch. */
export const MAX_SNAPPY_BLOCK_BYTES = 256 * MEGABYTE;

export class BlockTooLargeError extends Error {}

const XERIAL_MAGIC = Buffer.from('\x82SNAPPY\0', 'latin1');
const XERIAL_HEADER_BYTES = 16;

/** A block starts with its unpacked size, seven bits to a byte. */
function snappyBlock(block: Buffer): Buffer {
  const digits = [...block.subarray(0, block.findIndex((byte) => byte < 0x80) + 1)];
  const size = digits.reduceRight((sum, byte) => sum * 0x80 + (byte & 0x7f), 0);
  if (size > MAX_SNAPPY_BLOCK_BYTES) throw new BlockTooLargeError();
  return uncompressSnappy(block) as Buffer;
}

/** librdkafka writes one bare block. Java writes a header, then blocks that each follow their length. */
function* snappy(bytes: Buffer): Generator<Buffer> {
  if (!bytes.subarray(0, XERIAL_MAGIC.length).equals(XERIAL_MAGIC)) return yield snappyBlock(bytes);
  for (let start = XERIAL_HEADER_BYTES; start < bytes.length; ) {
    const end = start + 4 + bytes.readUInt32BE(start);
    yield snappyBlock(bytes.subarray(start + 4, end));
    start = end;
  }
}

const LZ4_FLAGS = { contentSize: 0x08, blockChecksums: 0x10 };
const LZ4_BLOCK_SIZE_BITS = 0x7fff_ffff;
const LZ4_END = Buffer.alloc(4);

/** Of frames without checksums, whose blocks hold at most 64 kB, 256 kB, 1 MB or 4 MB. */
const LZ4_HEADERS = ['4082', '50fb', '6051', '7073'].map((end) => Buffer.from(`04224d1860${end}`, 'hex'));

/** The library takes whole frames, so this cuts one into frames of up to 4 MB. A broker takes only blocks that stand alone. */
async function* lz4(bytes: Buffer): AsyncGenerator<Buffer> {
  const flags = bytes.readUInt8(4);
  const sizeClass = (bytes.readUInt8(5) >> 4) & 3;
  const blocks: Buffer[] = [];
  const unpackBlocks = (): Promise<Buffer> =>
    decompressFrame(Buffer.concat([LZ4_HEADERS[sizeClass] as Buffer, ...blocks.splice(0), LZ4_END]));
  for (let start = flags & LZ4_FLAGS.contentSize ? 15 : 7; bytes.readUInt32LE(start) !== 0; ) {
    const end = start + 4 + (bytes.readUInt32LE(start) & LZ4_BLOCK_SIZE_BITS);
    if (blocks.push(bytes.subarray(start, end)) === 4 ** (3 - sizeClass)) yield await unpackBlocks();
    start = end + (flags & LZ4_FLAGS.blockChecksums ? 4 : 0);
  }
  if (blocks.length > 0) yield await unpackBlocks();
}

/** Four bytes can stand for 128 kB, so this much gives at most 32 MB. */
const ZSTD_STEP_BYTES = 1024;

function* zstd(bytes: Buffer): Generator<Buffer> {
  const pieces: Buffer[] = [];
  const stream = new ZstdStream((piece) => pieces.push(Buffer.from(piece.buffer, piece.byteOffset, piece.length)));
  for (let start = 0; start < bytes.length; start += ZSTD_STEP_BYTES) {
    stream.push(bytes.subarray(start, start + ZSTD_STEP_BYTES), start + ZSTD_STEP_BYTES >= bytes.length);
    yield* pieces.splice(0);
  }
}

function gzip(bytes: Buffer): AsyncIterable<Buffer> {
  return createGunzip({ chunkSize: Math.min(MEGABYTE / 4, 64 + 8 * bytes.length) }).end(bytes);
}

/** By the number that a batch gives for its compression. */
export const UNPACKERS: readonly ((bytes: Buffer) => Pieces)[] = [(bytes) => [bytes], gzip, snappy, lz4, zstd];

/** What Goldpan writes. */
export const LZ4_WRITER = { compress: ({ buffer }: { buffer: Buffer }) => compressFrame(buffer) };
