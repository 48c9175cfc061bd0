// For the tables that every trace passes: ClickHouse reads RowBinary several times as fast as text.
import protobuf, { type Writer } from 'protobufjs/minimal.js';
import type { Database } from './database.ts';

/**
 * Writes one value of a row. RowBinary has the strings and little-endian numbers of Protocol Buffers, but no tags, so
 * the method must match the column's type exactly.
 */
export type Column<Row> = (out: Writer, row: Row) => unknown;

/** An array, or a map as its pairs. */
export function writeList<Item>(out: Writer, items: readonly Item[], write: (item: Item) => unknown): void {
  out.uint32(items.length);
  for (const item of items) write(item);
}

/** `expectedBytes` spares a large insert the copies of a growing buffer. */
export function binaryInsert<Row>(
  table: string,
  columns: Readonly<Record<string, Column<Row>>>,
): (database: Database, rows: readonly Row[], expectedBytes?: number) => Promise<void> {
  const names = Object.keys(columns) as [string, ...string[]];
  const writers = Object.values(columns);
  return async (database, rows, expectedBytes = 0) => {
    if (rows.length === 0) return;
    const out = protobuf.Writer.create();
    out.buf = Buffer.allocUnsafe(expectedBytes);
    for (const row of rows) for (const write of writers) write(out, row);
    await database.insert(table, { format: 'RowBinary', columns: names, body: out.finish(true) as Buffer });
  };
}
