import type { LabelRevision } from '../../domain/review.ts';
import { type Database, insertRows } from '../connection/database.ts';

export interface LabelledTrace {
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
