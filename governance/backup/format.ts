// A backup is gzipped JSON Lines: a header, pages of rows, and a last line that shows the file to be whole.

import { createReadStream } from 'node:fs';
import { access } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import split from 'split2';
import { z } from 'zod';
import { UsageError } from '../../lib/domain/errors.ts';
import { tryJson } from '../../lib/domain/json.ts';
import { MAX_RECORD_BYTES, MEGABYTE } from '../../lib/domain/limits.ts';
import { KEY_NAMES } from '../../lib/store/keys.ts';
import { TABLES } from '../../lib/store/tables.ts';

export const NOT_INCLUDED =
  'A backup holds neither the keys nor the archive. Keep a copy of the keys folder apart from it: a restore needs them.';

export const BACKED_UP = TABLES.filter((table) => table.backup).map((table) => table.name);

const header = z.object({
  goldpan_backup: z.literal(1),
  created_at: z.string(),
  note: z.string(),
  key_fingerprints: z.record(z.enum(KEY_NAMES), z.string()),
});
const page = z.object({ table: z.enum(BACKED_UP), rows: z.array(z.record(z.string().regex(/^\w+$/), z.unknown())) });
const trailer = z.object({ complete: z.literal(true) });

export type Header = z.output<typeof header>;
export type Page = z.output<typeof page>;
export type Line = Header | Page | z.output<typeof trailer>;

/** Several times a page with the largest row. */
const MAX_LINE = 8 * MAX_RECORD_BYTES;

/** The splitter goes over the whole of an open line for each chunk, so chunks are large. */
const CHUNK_BYTES = 16 * MEGABYTE;

async function* linesOf(file: string): AsyncGenerator<unknown> {
  await access(file);
  try {
    const read = createReadStream(file, { highWaterMark: CHUNK_BYTES / 4 });
    const unzip = createGunzip({ chunkSize: CHUNK_BYTES });
    // The callback is required; an error reaches the loop that reads the last stream.
    for await (const line of pipeline(read, unzip, split({ maxLength: MAX_LINE }), () => {})) yield tryJson(line);
  } catch {
    throw new UsageError(`${file} is not a Goldpan backup, or is damaged or cut short.`);
  }
}

export async function readHeader(file: string): Promise<Header> {
  for await (const line of linesOf(file)) {
    const parsed = header.safeParse(line);
    if (parsed.success) return parsed.data;
    break;
  }
  throw new UsageError(`${file} is not a Goldpan backup, or comes from a newer release.`);
}

export async function* readPages(file: string): AsyncGenerator<Page> {
  let complete = false;
  for await (const line of linesOf(file)) {
    complete = trailer.safeParse(line).success;
    if (complete || header.safeParse(line).success) continue;
    const parsed = page.safeParse(line);
    if (!parsed.success) throw new UsageError(`${file} is damaged, or comes from a newer release.`);
    yield parsed.data;
  }
  if (!complete) throw new UsageError(`${file} is cut short.`);
}
