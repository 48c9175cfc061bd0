// What is known of each candidate, for the model of failure to learn from. A model's labels are never read here.
import { boundedGroups } from '../../domain/collections.ts';
import { FAILING_STRATA } from '../../domain/trace.ts';
import { type Database, literal, rowPages } from '../connection/database.ts';

export type Truth = 'failure' | 'success' | '';
export type Evidence = 'labels' | 'feedback' | 'outcomes' | '';

/**
 * A person's label overrules the outcome and the feedback. Unless it says `failure`, it lapses when more messages or a
 * sign of failure come after it. Nothing is learned from a dismissed candidate.
 */
const KNOWN = `(
  WITH stratum IN (${FAILING_STRATA.map(literal)}) AS is_failing,
    verdict = 'failure' OR (verdict != '' AND (judged_messages = 0 OR message_count <= judged_messages)
      AND (NOT is_failing OR judged_stratum IN ('', ${FAILING_STRATA.map(literal)}))) AS is_labelled
  SELECT trace_key, trace_id, filter_version, cluster_id, response_key, session_key, inclusion_probability,
    multiIf(is_labelled, transform(verdict, ['failure', 'fine'], ['failure', 'success'], ''),
      is_failing, 'failure', outcome = 'success' OR praised, 'success', '') AS truth,
    multiIf(truth = '', '', is_labelled, 'labels',
      stratum = 'negative_feedback' OR (NOT is_failing AND outcome != 'success'), 'feedback', 'outcomes') AS evidence
  FROM goldpan.traces AS t FINAL
  LEFT ANY JOIN (
    SELECT trace_key, toString(verdict) AS verdict, judged_stratum, judged_messages FROM goldpan.labels
  ) AS l USING trace_key
  WHERE sampled AND NOT expired AND trace_key NOT IN (SELECT key FROM goldpan.tombstones))`;

export interface KnownCount {
  readonly truth: Truth;
  readonly evidence: Evidence;
  readonly candidates: number;
  /** The traces that they stand for. */
  readonly traces: number;
  /** Changes with the set of candidates. */
  readonly digest: string;
}

export function countKnown(database: Database): Promise<KnownCount[]> {
  return database.rows(
    `SELECT truth, evidence, count() AS candidates, round(sum(1 / inclusion_probability)) AS traces,
       toString(sum(cityHash64(trace_key))) AS digest
     FROM ${KNOWN} GROUP BY truth, evidence ORDER BY truth, evidence`,
  );
}

export interface ChosenCandidate {
  readonly trace_key: string;
  readonly filter_version: string;
  readonly cluster_id: string;
  readonly session_key: string;
  readonly inclusion_probability: number;
  readonly truth: Truth;
}

/** So that one flood of repeats cannot crowd out everything else. */
const MOST_REPEATS = 20;

/** Those with a label first, and then a random choice that is the same in every store. */
export function chooseCandidates(database: Database, truth: Truth, limit: number): Promise<ChosenCandidate[]> {
  return database.rows(
    `SELECT trace_key, filter_version, cluster_id, session_key, inclusion_probability, truth FROM ${KNOWN}
     WHERE truth = {truth:String} ORDER BY evidence != 'labels', sipHash64(trace_id), trace_key
     LIMIT ${MOST_REPEATS} BY if(cluster_id = '', trace_key, cluster_id), response_key LIMIT {limit:UInt32}`,
    { truth, limit },
  );
}

export interface CandidateText {
  readonly trace_key: string;
  readonly trace: string;
}

const KEYS_A_QUERY = { items: 2000, bytes: Number.POSITIVE_INFINITY };

export async function* textPages(database: Database, keys: readonly string[]): AsyncGenerator<CandidateText[]> {
  for (const group of boundedGroups(keys.toSorted(), () => 0, KEYS_A_QUERY)) {
    yield* rowPages<CandidateText>(
      database,
      `SELECT trace_key, trace FROM goldpan.traces FINAL PREWHERE trace_key IN (${group.map(literal)})
       WHERE sampled AND NOT expired`,
    );
  }
}
