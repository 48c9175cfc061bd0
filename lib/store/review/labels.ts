import type { Revision } from '../../domain/flow.ts';
import type { Claim, Draft, LabelRevision } from '../../domain/review.ts';
import type { Stratum } from '../../domain/trace.ts';
import { type Database, insertRows, rowsForKeys } from '../connection/database.ts';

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
  return insertLabels(database, [{ trace_key, user_key, trace_id, ...label }]);
}

export function insertLabels(database: Database, labels: readonly (LabelledTrace & LabelRevision)[]): Promise<void> {
  return insertRows(database, 'goldpan.label_revisions', labels);
}

/** A candidate with the labels that it has. Where it has none, their fields are empty or 0. */
export interface LabelTarget
  extends LabelledTrace,
    Revision,
    Pick<LabelRevision, 'verdict' | 'failure_mode' | 'reason' | 'case_id'> {
  readonly stratum: Stratum;
  readonly message_count: number;
  readonly label_revision: number;
  readonly judge_version: string;
  readonly model_verdict: string;
}

/** The candidates that have any of these names as their trace key or trace id. */
export function labelTargets(database: Database, names: readonly string[]): Promise<LabelTarget[]> {
  return rowsForKeys(
    database,
    `WITH named AS (
       SELECT trace_key, user_key, trace_id, configuration, parts, content_hash, stratum, message_count
       FROM goldpan.traces FINAL
       WHERE (trace_key IN {keys:Array(String)} OR trace_id IN {keys:Array(String)}) AND sampled AND NOT expired
         AND trace_key NOT IN (SELECT key FROM goldpan.tombstones)
     )
     SELECT * FROM (
       SELECT * FROM named LEFT ANY JOIN (
         SELECT trace_key, revision AS label_revision, verdict, failure_mode, reason, case_id
         FROM goldpan.label_revisions ORDER BY revision DESC, labelled_at DESC LIMIT 1 BY trace_key
       ) AS people USING trace_key
     ) AS labelled LEFT ANY JOIN (
       SELECT trace_key, judge_version, verdict AS model_verdict FROM goldpan.model_labels WHERE problem = ''
     ) AS models USING trace_key`,
    names,
  );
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
