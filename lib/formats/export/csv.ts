import type { ExportFormat } from './formats.ts';

export const csv: ExportFormat = {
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
