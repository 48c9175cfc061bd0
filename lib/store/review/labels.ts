import type { Claim, Draft, LabelRevision } from '../../domain/review.ts';
import { type Database, insertRows } from '../connection/database.ts';

interface LabelledTrace {
  readonly trace_key: string;
  readonly user_key: string;
  readonly trace_id: string;
}

/** Oldest first. */
export function labelHistory(database: Database, key: string): Promise<LabelRevision[]> {
  return database.rows(
    `SELECT revision, previous, verdict, failure_mode, reason, case_id, reviewer, labelled_at, judged_stratum, judged_messages
     FROM goldpan.label_revisions FINAL WHERE trace_key = {key:String} ORDER BY revision, labelled_at`,
    { key },
  );
}

export function insertLabel(database: Database, trace: LabelledTrace, label: LabelRevision): Promise<void> {
  const { trace_key, user_key, trace_id } = trace;
  return insertRows(database, 'goldpan.label_revisions', [{ trace_key, user_key, trace_id, ...label }]);
}

/** Needs the parameter `now`, in epoch milliseconds. */
export const LIVE_CLAIMS = `SELECT reviewer, trace_key, expires_at FROM goldpan.review_claims FINAL
  WHERE expires_at > fromUnixTimestamp64Milli({now:Int64})`;

export async function claimOf(database: Database, reviewer: string): Promise<Claim | undefined> {
  const sql = `${LIVE_CLAIMS} AND reviewer = {reviewer:String}`;
  return (await database.rows<Claim>(sql, { reviewer, now: Date.now() }))[0];
}

/** Replaces the reviewer's earlier claim. */
export function writeClaim(database: Database, claim: Claim): Promise<void> {
  return insertRows(database, 'goldpan.review_claims', [claim]);
}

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
