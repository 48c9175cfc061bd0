// What reviewers, agents and judges wrote. No hash covers it, so it can be rewritten in place.
import { canonicalJson } from '../../domain/json.ts';
import { type Database, insertRows } from '../connection/database.ts';
import { dropReplacedRows } from '../connection/old-parts.ts';
import { rowPages } from '../connection/pages.ts';

type Columns = Readonly<Record<string, readonly string[]>>;

export const NOTES: Columns = {
  'goldpan.label_revisions': ['trace_id', 'failure_mode', 'reason'],
  'goldpan.review_drafts': ['content'],
};

export const RESULTS: Columns = {
  'goldpan.stored_trials': ['error', 'trajectory', 'judgements'],
  'goldpan.stored_verdicts': ['input', 'reason', 'failed_assertions', 'known_failure'],
};

const JSON_TEXT = new Set(['content', 'trajectory']);

/** Gives the number of rows that changed, once their earlier text is off the disk. */
export async function rewriteText(
  database: Database,
  tables: Columns,
  rewrite: (value: unknown) => unknown,
): Promise<number> {
  const rewritten = (column: string, value: unknown): unknown =>
    JSON_TEXT.has(column) && value ? JSON.stringify(rewrite(JSON.parse(String(value)))) : rewrite(value);
  let total = 0;
  for (const [table, columns] of Object.entries(tables)) {
    for await (const page of rowPages<Record<string, unknown>>(database, `SELECT * FROM ${table} FINAL`)) {
      const changed = page.flatMap((row) => {
        const next = { ...row, ...Object.fromEntries(columns.map((name) => [name, rewritten(name, row[name])])) };
        return columns.some((name) => canonicalJson(next[name]) !== canonicalJson(row[name])) ? [next] : [];
      });
      await insertRows(database, table, changed);
      total += changed.length;
    }
    await dropReplacedRows(database, table);
  }
  return total;
}
