import type { Judgement, ModelLabel, ModelVerdict } from '../../domain/model-label.ts';
import type { Database } from '../connection/database.ts';
import { mutate } from '../connection/mutate.ts';
import { type StoredCandidate, writeResults } from '../traces/enrichment.ts';

/** A candidate that got no verdict is tried again after an hour, until it has had this many attempts. */
const MAX_ATTEMPTS = 3;

/** Needs the parameter `version`. Where there is no label of that version, `attempts` is 0. */
const DUE = `LEFT ANY JOIN (
    SELECT trace_key, problem, attempts, judged_at FROM goldpan.model_labels WHERE judge_version = {version:String}
  ) AS labels USING trace_key
  WHERE attempts = 0 OR (problem != '' AND attempts < ${MAX_ATTEMPTS} AND judged_at < now() - INTERVAL 1 HOUR)`;

/** An erasure writes its tombstones before it deletes anything. */
const NOT_ERASED = 'trace_key NOT IN (SELECT key FROM goldpan.tombstones)';

export interface DueCandidate {
  readonly trace_key: string;
  /** So far. */
  readonly attempts: number;
}

/** Riskiest first. Repeats of one request and response come last, so that one flood cannot take the whole budget. */
export function dueCandidates(database: Database, version: string, limit: number): Promise<DueCandidate[]> {
  return database.rows(
    `SELECT trace_key, attempts FROM (
       SELECT trace_key, risk, timestamp, row_number() OVER (
         PARTITION BY if(cluster_id = '', trace_key, cluster_id), response_key ORDER BY risk DESC, arrived_at, trace_key
       ) > 1 AS is_repeat
       FROM goldpan.candidates WHERE ${NOT_ERASED}
     ) AS ranked ${DUE}
     ORDER BY is_repeat, risk DESC, timestamp DESC, trace_key LIMIT {limit:UInt32}`,
    { version, limit },
  );
}

/** Read just before it is sent, so that nothing leaves once it has been erased. */
export async function candidateToJudge(database: Database, key: string): Promise<StoredCandidate | undefined> {
  const [row] = await database.rows<StoredCandidate>(
    `SELECT trace_key, user_key, configuration, parts, content_hash, trace FROM goldpan.traces FINAL
     PREWHERE trace_key = {key:String}
     WHERE sampled AND NOT expired AND ${NOT_ERASED}`,
    { key },
  );
  return row;
}

export function writeJudgement(
  database: Database,
  { trace: _text, ...source }: StoredCandidate,
  result: Judgement & { readonly judge_version: string; readonly attempts: number },
): Promise<void> {
  return writeResults(database, 'goldpan.judge_verdicts', [{ ...source, ...result }]);
}

export async function modelLabelOf(database: Database, key: string): Promise<ModelLabel | undefined> {
  // The same rule as in the view `model_labels`, which would read every verdict to find one.
  const [row] = await database.rows<ModelLabel>(
    `SELECT 'model' AS labelled_by, judge_version, verdict, failure_mode, reason, problem, judged_at
     FROM goldpan.judge_verdicts FINAL WHERE trace_key = {key:String}
       AND (configuration, parts, content_hash) IN (
         SELECT configuration, parts, content_hash FROM goldpan.traces FINAL WHERE trace_key = {key:String})`,
    { key },
  );
  return row;
}

/** After a replay under a stricter policy, a verdict's sentence may quote what its candidate no longer holds. */
export async function expireVerdicts(database: Database): Promise<void> {
  const rows = await database.rows(
    `SELECT 1 FROM goldpan.judge_verdicts AS verdicts INNER JOIN (
       SELECT trace_key, max(configuration) AS newest FROM goldpan.traces
       WHERE trace_key IN (SELECT trace_key FROM goldpan.judge_verdicts) GROUP BY trace_key
     ) AS judged USING trace_key WHERE configuration < newest LIMIT 1`,
  );
  if (rows.length === 0) return;
  // A verdict on the newer revision may stand beside the old row, and stays.
  await mutate(
    database,
    'goldpan.judge_verdicts',
    'DELETE WHERE (trace_key, configuration) NOT IN (SELECT trace_key, max(configuration) FROM goldpan.traces GROUP BY trace_key)',
  );
}

export interface VerdictCounts {
  readonly verdict: ModelVerdict;
  readonly problem: Judgement['problem'];
  readonly candidates: number;
  /** Those of them that a person has labelled `failure`, and `fine`. */
  readonly labelled_failure: number;
  readonly labelled_fine: number;
}

export function verdictCounts(database: Database, version: string): Promise<VerdictCounts[]> {
  return database.rows(
    `SELECT verdict, problem, count() AS candidates,
       countIf(label = 'failure') AS labelled_failure, countIf(label = 'fine') AS labelled_fine
     FROM (SELECT trace_key, verdict, problem FROM goldpan.model_labels WHERE judge_version = {version:String}) AS model
     LEFT ANY JOIN (SELECT trace_key, verdict AS label FROM goldpan.labels) AS people USING trace_key
     GROUP BY verdict, problem ORDER BY verdict, problem`,
    { version },
  );
}

export async function countDue(database: Database, version: string): Promise<number> {
  const [row] = await database.rows<{ due: number }>(
    `SELECT count() AS due FROM (SELECT trace_key FROM goldpan.traces FINAL WHERE sampled AND NOT expired) AS kept ${DUE}`,
    { version },
  );
  return row?.due ?? 0;
}
