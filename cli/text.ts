import picocolors from 'picocolors';

// The library's default also colours a pipe when CI is set, which breaks the scripts that read it.
export const colours = picocolors.createColors(process.stdout.isTTY === true && process.stdout.hasColors());

export { count, percent, spaced } from '../lib/domain/text.ts';

/** A part of a report, which is left out if it is empty. */
type Optional = string | false | null | undefined;

export const lines = (...parts: Optional[]): string => parts.filter(Boolean).join('\n');
export const paragraphs = (...parts: Optional[]): string => parts.filter(Boolean).join('\n\n');

/** A trace's text must not be able to drive the terminal. Line breaks, tabs and colours pass. */
export function printable(text: string): string {
  return text.replace(/(?![\n\t]|.\[[\d;]*m)\p{Cc}/gu, '\uFFFD');
}

/** Columns of numbers and percentages align right. */
export function table(header: readonly string[], rows: readonly (readonly (string | number)[])[]): string {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === 'number' ? cell.toLocaleString('en-US') : cell)));
  const columns = header.map((title, i) => ({
    width: cells.reduce((widest, row) => Math.max(widest, row[i]?.length ?? 0), title.length),
    numeric: cells.every((row) => /^[-+\d.,% ]*$/.test(row[i] ?? '')),
  }));
  const line = (row: readonly string[]): string =>
    columns
      .map(({ width, numeric }, i) => (numeric ? (row[i] ?? '').padStart(width) : (row[i] ?? '').padEnd(width)))
      .join('  ')
      .trimEnd();
  return [header, ...cells].map(line).join('\n');
}
