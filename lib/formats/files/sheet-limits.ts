import { UsageError } from '../../domain/errors.ts';
import { MEGABYTE } from '../../domain/limits.ts';
import { count } from '../../domain/text.ts';

export const MAX_SHEET_BYTES = 100 * MEGABYTE;

/** As many as Excel has. */
const MAX_ROWS = 2 ** 20;
const MAX_CELLS = 20_000_000;

/** Empty rows and cells count, since they take memory too. */
export function checkGrid(file: string, rows: number, cells: number): void {
  if (rows <= MAX_ROWS && cells <= MAX_CELLS) return;
  throw new UsageError(
    `${file} has more than ${count(MAX_ROWS, 'row')} or ${count(MAX_CELLS, 'cell')}, counting the empty ones.`,
  );
}
