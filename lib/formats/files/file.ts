import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { UsageError } from '../../domain/errors.ts';
import { MAX_RECORD_BYTES, MEGABYTE } from '../../domain/limits.ts';

/** A pipe has no size to ask for, so the read stops at the limit too. */
export async function readBytes(file: string, maxBytes: number): Promise<Buffer> {
  if ((await stat(file)).size <= maxBytes) {
    const bytes = Buffer.concat(await createReadStream(file, { end: maxBytes, highWaterMark: MEGABYTE }).toArray());
    if (bytes.length <= maxBytes) return bytes;
  }
  throw new UsageError(`${file} is larger than ${maxBytes / MEGABYTE} MB.`);
}

/** UTF-8, or the UTF-16 that a byte-order mark announces. Any other encoding would be a guess, and gives undefined. */
export function textIn(bytes: Uint8Array): string | undefined {
  try {
    const text = new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
    return text.includes('\0') ? undefined : text;
  } catch {
    return undefined;
  }
}

export async function readTextFile(file: string, maxBytes = MAX_RECORD_BYTES): Promise<string> {
  const text = textIn(await readBytes(file, maxBytes));
  if (text === undefined) throw new UsageError(`${file} is not UTF-8 text; save it as UTF-8.`);
  return text;
}

export const withNewlines = (text: string): string => text.replace(/\r\n?/g, '\n');
