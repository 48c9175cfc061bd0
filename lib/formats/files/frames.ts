import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { codeOf } from '../../domain/errors.ts';
import { MEGABYTE } from '../../domain/limits.ts';
import { type Rejection, reject } from '../../domain/reasons.ts';
import { type Frame, Framer } from './framer.ts';

const GZIP_MAGIC = 0x1f8b;
const UTF_16 = new Map([
  [0xfffe, 'utf-16le'],
  [0xfeff, 'utf-16be'],
]);

/** The first two bytes, which tell gzip and UTF-16, and the stream with them put back. */
async function peek(stream: AsyncIterable<Buffer>): Promise<{ mark: number; whole: AsyncIterable<Buffer> }> {
  const iterator = stream[Symbol.asyncIterator]();
  let head: Buffer = Buffer.alloc(0);
  while (head.length < 2) {
    const next = await iterator.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  async function* whole(): AsyncGenerator<Buffer> {
    yield head;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { mark: head.length < 2 ? 0 : head.readUInt16BE(), whole: whole() };
}

async function decompressed(stream: AsyncIterable<Buffer>): Promise<AsyncIterable<Buffer>> {
  const { mark, whole } = await peek(stream);
  // The callback is required; an error reaches the loop that reads the last stream.
  return mark === GZIP_MAGIC ? pipeline(whole, createGunzip({ chunkSize: MEGABYTE }), () => {}) : whole;
}

/** Windows PowerShell saves a command's output as UTF-16. */
async function* inUtf8(stream: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const { mark, whole } = await peek(stream);
  if (!UTF_16.has(mark)) return yield* whole;
  const decoder = new TextDecoder(UTF_16.get(mark));
  for await (const chunk of whole) yield Buffer.from(decoder.decode(chunk, { stream: true }));
}

function faultOfFile(line: number, result: Rejection): Frame {
  return { line, bytes: new Uint8Array(), result };
}

/** The records of a plain or gzipped stream, a chunk's worth at a time. */
export async function* readFrames(stream: AsyncIterable<Buffer>): AsyncGenerator<Frame[]> {
  const framer = new Framer();
  let first = true;
  let line = 1;
  try {
    for await (const chunk of inUtf8(await decompressed(stream))) {
      if (first && chunk.subarray(0, 16).includes(0)) {
        return yield [
          faultOfFile(
            1,
            reject('not_utf8', 'the file is binary, or UTF-16 without a byte-order mark; save it as JSON in UTF-8'),
          ),
        ];
      }
      first = false;
      const frames = framer.push(chunk);
      line = frames.at(-1)?.line ?? line;
      yield frames;
    }
    yield framer.end();
  } catch (error) {
    if (!codeOf(error)?.startsWith('Z_')) throw error;
    yield [faultOfFile(line, reject('undecodable', 'the gzip data is damaged or cut short after this line'))];
  }
}
