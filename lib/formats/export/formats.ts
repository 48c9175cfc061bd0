import { extname } from 'node:path';
import { UsageError } from '../../domain/errors.ts';
import { parquet } from './parquet.ts';

export interface Column {
  readonly name: string;
  /** `time` is ISO 8601 text. `json` is JSON text: JSON Lines holds it as a value, the other formats as text. */
  readonly type: 'text' | 'integer' | 'number' | 'boolean' | 'time' | 'list' | 'json';
}

export type Row = Readonly<Record<string, unknown>>;

export interface ExportFormat {
  readonly name: string;
  readonly extensions: readonly string[];
  /** Takes rows a page at a time, so that memory does not grow with the export. */
  encode(columns: readonly Column[], pages: AsyncIterable<readonly Row[]>): AsyncIterable<string | Uint8Array>;
}

function line(columns: readonly Column[], row: Row): string {
  const fields = columns.map(
    ({ name, type }) => `${JSON.stringify(name)}:${type === 'json' ? row[name] : JSON.stringify(row[name] ?? null)}`,
  );
  return `{${fields.join(',')}}\n`;
}

const jsonl: ExportFormat = {
  name: 'jsonl',
  extensions: ['.jsonl', '.ndjson'],
  async *encode(columns, pages) {
    for await (const rows of pages) yield rows.map((row) => line(columns, row)).join('');
  },
};

const csv: ExportFormat = {
  name: 'csv',
  extensions: ['.csv'],
  async *encode(columns, pages) {
    const { stringify } = await import('csv-stringify/sync');
    const names = columns.map((column) => column.name);
    yield stringify([names]);
    // A spreadsheet would run a cell that starts with `=`, `+`, `-` or `@`.
    const options = { columns: names, escape_formulas: true, quoted_match: '\r', cast: { boolean: String } };
    for await (const rows of pages) yield stringify([...rows], options);
  },
};

export const EXPORT_FORMATS: readonly ExportFormat[] = [jsonl, csv, parquet];

export const endingOf = (file = ''): string => extname(file).toLowerCase();

/** The format that was named, or else the one that the file's ending stands for, or else JSON Lines. */
export function chooseFormat<Format extends { readonly name: string }>(
  formats: readonly Format[],
  name: string | undefined,
  file?: string,
): Format {
  const ending = endingOf(file) || '.jsonl';
  const wanted = name?.toLowerCase() ?? EXPORT_FORMATS.find(({ extensions }) => extensions.includes(ending))?.name;
  const format = formats.find((one) => one.name === wanted);
  if (format) return format;
  const known = formats.map((one) => one.name).join(', ');
  throw new UsageError(`Cannot export as ${name ?? ending}. Give --format as one of ${known}.`);
}
