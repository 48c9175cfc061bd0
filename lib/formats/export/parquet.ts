import type { SchemaElement } from 'hyparquet-writer';
import type { Column, ExportFormat } from './formats.ts';

const TEXT = { type: 'BYTE_ARRAY', converted_type: 'UTF8' } as const;

const SCALARS = {
  text: TEXT,
  json: TEXT,
  integer: { type: 'INT64' },
  number: { type: 'DOUBLE' },
  boolean: { type: 'BOOLEAN' },
  time: { type: 'INT64', converted_type: 'TIMESTAMP_MILLIS' },
} as const;

function elementsOf({ name, type }: Column): SchemaElement[] {
  if (type !== 'list') return [{ name, repetition_type: 'OPTIONAL', ...SCALARS[type] }];
  return [
    { name, repetition_type: 'OPTIONAL', converted_type: 'LIST', num_children: 1 },
    { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
    { name: 'element', repetition_type: 'OPTIONAL', ...TEXT },
  ];
}

function cell({ type }: Column, value: unknown): unknown {
  if (value === null || value === undefined) return null;
  if (type === 'integer') return BigInt(value as number);
  return type === 'time' ? new Date(value as string) : value;
}

export const parquet: ExportFormat = {
  name: 'parquet',
  extensions: ['.parquet'],
  async *encode(columns, pages) {
    const [{ ByteWriter, ParquetWriter }, { compressSync }] = await Promise.all([
      import('hyparquet-writer'),
      import('snappy'),
    ]);
    const writer = new ByteWriter();
    const schema = [{ name: 'root', num_children: columns.length }, ...columns.flatMap(elementsOf)];
    const file = new ParquetWriter({ writer, schema, compressors: { SNAPPY: (bytes) => compressSync(bytes) } });
    // The writer counts its offset in the file apart from its index in the buffer.
    const drain = (): Uint8Array => {
      const bytes = writer.getBytes().slice();
      writer.index = 0;
      return bytes;
    };
    for await (const rows of pages) {
      const columnData = columns.map((column) => ({
        name: column.name,
        data: rows.map((row) => cell(column, row[column.name])),
      }));
      await file.write({ columnData, rowGroupSize: rows.length });
      yield drain();
    }
    await file.finish();
    yield drain();
  },
};
