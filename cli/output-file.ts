import { UsageError } from '../lib/domain/errors.ts';
import type { Context } from './context.ts';

/** The file that an export goes to, or undefined for standard output where that can take it. */
export function outputFile({ json }: Context, out: string | undefined, format: string): string | undefined {
  if (out !== undefined && out !== '-') return out;
  if (json || (format === 'parquet' && process.stdout.isTTY)) throw new UsageError('Name a file with --out.');
  return undefined;
}
