import type { Draft } from '../../domain/review.ts';
import { type Database, insertRows } from '../connection/database.ts';

export async function readDraft(database: Database, key: string, reviewer: string): Promise<Draft | undefined> {
  const [row] = await database.rows<{ content: string; saved_at: string }>(
    `SELECT content, saved_at FROM goldpan.review_drafts FINAL
     WHERE trace_key = {key:String} AND reviewer = {reviewer:String} AND content != ''`,
    { key, reviewer },
  );
  return row && { content: JSON.parse(row.content), saved_at: row.saved_at };
}

/** Undefined content discards the draft. */
export function writeDraft(database: Database, trace_key: string, reviewer: string, draft: Draft): Promise<void> {
  const content = JSON.stringify(draft.content) ?? '';
  return insertRows(database, 'goldpan.review_drafts', [{ trace_key, reviewer, content, saved_at: draft.saved_at }]);
}
