import { Readable } from 'node:stream';
import split from 'split2';
import { MEGABYTE } from '../../domain/limits.ts';
import type { Database } from './database.ts';

const PAGE_BYTES = 16 * MEGABYTE;

/** A streamed query takes no parameters, and hex digits cannot end a literal. */
export function literal(text: string): string {
  return `x'${Buffer.from(text).toString('hex')}'`;
}

/** A result of any size, in pages of bounded size. */
export async function* rowPages<Row>(database: Database, query: string): AsyncGenerator<Row[]> {
  let page: Row[] = [];
  let bytes = 0;
  for await (const line of Readable.from(database.readOnly(query, 'JSONEachRow')).compose<Readable>(split())) {
    page.push(JSON.parse(line));
    bytes += line.length;
    if (bytes < PAGE_BYTES) continue;
    yield page;
    [page, bytes] = [[], 0];
  }
  if (page.length > 0) yield page;
}
