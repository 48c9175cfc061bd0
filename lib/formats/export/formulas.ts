// A spreadsheet would run a cell that starts with `=`, `+`, `-` or `@`. In ClickHouse's own CSV and TSV, such text gets
// a `'` in front. The bytes are read as Latin-1, which gives each one back as it came.

type Chunks = AsyncIterable<Uint8Array>;

async function* inWholeLines(chunks: Chunks, change: (lines: string) => string): AsyncGenerator<Uint8Array> {
  let rest = '';
  for await (const chunk of chunks) {
    const text = Buffer.from(chunk).toString('latin1');
    const end = text.lastIndexOf('\n') + 1;
    if (end > 0) yield Buffer.from(change(rest + text.slice(0, end)), 'latin1');
    rest = end > 0 ? text.slice(end) : rest + text;
  }
  if (rest) yield Buffer.from(change(rest), 'latin1');
}

/** ClickHouse quotes all text and no number, and a quoted text may span lines. */
function csvAsText(chunks: Chunks): Chunks {
  let isQuoted = false;
  return inWholeLines(chunks, (lines) =>
    lines.replace(/"/g, (quote, at: number) => {
      isQuoted = !isQuoted;
      return isQuoted && lines[at - 1] !== '"' && /[=+\-@\t\r]/.test(lines[at + 1] ?? '') ? `"'` : quote;
    }),
  );
}

const TSV_FORMULA = /(^|[\t\n])(?=[=+@]|-(?!(?:[\d.]+(?:e[-+]?\d+)?|inf|nan)[\t\n]))/g;

export function withoutFormulas(chunks: Chunks, format: string): Chunks {
  if (/^CSV/i.test(format)) return csvAsText(chunks);
  const isEscaped = /^(?:TSV|TabSeparated)(?!Raw)/i.test(format);
  return isEscaped ? inWholeLines(chunks, (lines) => lines.replace(TSV_FORMULA, "$1'")) : chunks;
}
