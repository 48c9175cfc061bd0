import type { Column, ExportFormat, Row } from './formats.ts';

function line(columns: readonly Column[], row: Row): string {
  const fields = columns.map(
    ({ name, type }) => `${JSON.stringify(name)}:${type === 'json' ? row[name] : JSON.stringify(row[name] ?? null)}`,
  );
  return `{${fields.join(',')}}\n`;
}

export const jsonl: ExportFormat = {
  name: 'jsonl',
  extensions: ['.jsonl', '.ndjson'],
  async *encode(columns, pages) {
    for await (const rows of pages) yield rows.map((row) => line(columns, row)).join('');
  },
};
