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
