import { finished, PassThrough, type Readable, type Transform } from 'node:stream';
import { createGunzip, createInflate } from 'node:zlib';
import type { FastifyRequest } from 'fastify';
import { MAX_RECORD_BYTES, MEGABYTE } from '../../lib/domain/limits.ts';
import { HttpError } from '../../lib/http/errors.ts';
import { createRequestMemory, type Share } from './memory.ts';

const chunkSize = MEGABYTE / 4;

const DECODERS = new Map<string, (() => Transform) | undefined>([
  ['identity', undefined],
  ['gzip', () => createGunzip({ chunkSize })],
  ['deflate', () => createInflate({ chunkSize })],
]);

const TOO_LARGE = new HttpError(413, `A request may hold ${MAX_RECORD_BYTES / MEGABYTE} MB, once decompressed.`);

export interface Body {
  readonly bytes: Buffer;
  /** Counts what was made of the body, where that is more than the body itself. */
  growTo(size: number): void;
}

/** Reads a request's body and holds its bytes against the limit until `use` is done. */
export type BodyReader = <Result>(request: FastifyRequest, use: (body: Body) => Promise<Result>) => Promise<Result>;

async function collect(stream: Readable, share: Share): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > MAX_RECORD_BYTES) throw TOO_LARGE;
    share.take(chunk.length);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** A body is unpacked only once all of it has come, so an upload that stalls holds no more than it has sent. */
async function read({ raw, headers }: FastifyRequest, upload: PassThrough, share: Share): Promise<Buffer> {
  const encoding = headers['content-encoding']?.toLowerCase() || 'identity';
  if (!DECODERS.has(encoding))
    throw new HttpError(415, 'Send the body plain, or with Content-Encoding gzip or deflate.');
  if (Number(headers['content-length']) > MAX_RECORD_BYTES) throw TOO_LARGE;
  finished(raw, (error) => error && upload.destroy(error));
  try {
    const sent = await collect(raw.pipe(upload), share);
    share.arrived();
    const decoder = DECODERS.get(encoding);
    return decoder ? await collect(decoder().end(sent), share) : sent;
  } catch (error) {
    // A client that is still sending would see a broken connection instead of the answer.
    raw.unpipe(upload).resume();
    throw error instanceof HttpError
      ? error
      : new HttpError(400, 'The body is cut short, or not in its Content-Encoding.');
  }
}

export function createBodyReader(maxPendingBytes: number): BodyReader {
  const openShare = createRequestMemory(maxPendingBytes);

  return async (request, use) => {
    const upload = new PassThrough();
    const share = openShare((refusal) => upload.destroy(refusal));
    try {
      const bytes = await read(request, upload, share);
      // Others may have grown since the last chunk came, and a refusal is cheapest before the body is parsed.
      share.take(0);
      return await use({ bytes, growTo: (size) => share.add(Math.max(0, size - bytes.length)) });
    } finally {
      share.release();
    }
  };
}
