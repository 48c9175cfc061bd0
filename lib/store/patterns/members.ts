// The failures that are grouped, and the pattern that each was put in.
import { FAILING_STRATA, type Stratum } from '../../domain/trace.ts';
import { type Database, rowPages } from '../connection/database.ts';
import { LABEL_STILL_HOLDS } from '../review/queue.ts';
import { type Source, writeResults } from '../traces/enrichment.ts';

export const CAUSES_TABLE = 'goldpan.failure_causes';

/** A row of `goldpan.failure_causes`, where the columns are explained. */
export interface Cause {
  readonly signal: string;
  readonly is_symptom: boolean;
  readonly tool: string;
  readonly error: string;
  readonly message: number;
  readonly changing_tool: string;
  readonly last_tool: string;
  readonly complaint: string;
}

export interface Failure extends Cause {
  /** Epoch milliseconds. */
  readonly time: number;
  readonly stratum: Stratum;
  readonly topic: string;
  readonly found_topic: string;
  readonly cluster_id: string;
  /** Only a reviewer or the judge calls it a failure. */
  readonly by_verdict: boolean;
  readonly reviewer_mode: string;
  readonly judge_mode: string;
  readonly judge_reason: string;
}

export type Basis = 'signal' | 'judge' | 'complaint' | 'mode' | 'topic' | 'request';

/** A row of `goldpan.pattern_members`. */
export interface Membership {
  readonly pattern_id: string;
  readonly basis: Basis;
  readonly signal: string;
  readonly tool: string;
  readonly message: number;
  readonly title: string;
  readonly by_topic: boolean;
  readonly by_verdict: boolean;
}

export interface StoredFailure extends Failure, Source {
  /** With an empty id where it is in no pattern yet. */
  readonly membership: Membership;
}

/** The tables whose changes can change a pattern's members. */
export const FAILURE_TABLES = ['traces', 'topic_members', 'label_revisions', 'judge_verdicts'] as const;

const listed = (strata: readonly Stratum[]): string => `[${strata.map((name) => `'${name}'`)}]`;

/** `low_confidence` comes before `suspect`, so it holds suspects too. */
function failures(suspectRisk: number): string {
  return `
    SELECT t.trace_key AS trace_key, t.user_key AS user_key, t.configuration AS configuration, t.parts AS parts,
      t.content_hash AS content_hash, toUnixTimestamp64Milli(timestamp) AS time, stratum, topic, found_topic, cluster_id,
      signal, is_symptom, tool, error, message, changing_tool, last_tool, complaint,
      toBool(NOT (has(${listed([...FAILING_STRATA, 'suspect'])}, stratum)
        OR (stratum = 'low_confidence' AND outcome != 'success' AND risk >= ${suspectRisk}))) AS by_verdict,
      if(label.verdict = 'failure', label.failure_mode, '') AS reviewer_mode, judge_mode, judge_reason
    FROM (
      SELECT trace_key, user_key, configuration, parts, content_hash, timestamp, topic, cluster_id, stratum, outcome, risk,
        message_count
      FROM goldpan.traces FINAL WHERE sampled AND NOT expired
    ) AS t
    INNER JOIN (SELECT * EXCEPT (user_key, configuration, parts, content_hash) FROM ${CAUSES_TABLE} FINAL) AS cause
      ON cause.trace_key = t.trace_key
    LEFT ANY JOIN goldpan.found_topics AS found ON found.trace_key = t.trace_key
    LEFT ANY JOIN goldpan.labels AS label ON label.trace_key = t.trace_key
    LEFT ANY JOIN (
      SELECT trace_key, true AS judge_fails, failure_mode AS judge_mode, reason AS judge_reason
      FROM goldpan.model_labels WHERE verdict = 'fail'
    ) AS judge ON judge.trace_key = t.trace_key
    WHERE (NOT by_verdict OR label.verdict = 'failure' OR judge_fails)
      AND NOT (label.verdict IN ('fine', 'dismissed') AND ${LABEL_STILL_HOLDS})`;
}

const MEMBERSHIP = `Tuple(pattern_id String, basis String, signal String, tool String, message Int32, title String,
  by_topic Bool, by_verdict Bool)`;

/** Oldest first, so that a rerun meets them in the same order. */
export function failurePages(database: Database, suspectRisk: number): AsyncGenerator<StoredFailure[]> {
  return rowPages(
    database,
    `SELECT failure.*, membership FROM (${failures(suspectRisk)}) AS failure
     LEFT ANY JOIN (
       SELECT trace_key AS member, CAST((pattern_id, basis, signal, tool, message, title, by_topic, by_verdict) AS ${MEMBERSHIP})
         AS membership
       FROM goldpan.pattern_members FINAL
     ) AS members ON members.member = failure.trace_key
     ORDER BY time, trace_key`,
  );
}

export function writeMembers(database: Database, rows: readonly (Source & Membership)[]): Promise<void> {
  return writeResults(database, 'goldpan.pattern_members', rows);
}

/** Takes out the members that no longer count as failures, such as those labelled fine. */
export async function removeFormerMembers(database: Database, suspectRisk: number): Promise<void> {
  const query = `SELECT trace_key, user_key, configuration, parts, content_hash, '' AS pattern_id
    FROM goldpan.pattern_members AS members FINAL
    WHERE members.pattern_id != '' AND trace_key NOT IN (SELECT trace_key FROM (${failures(suspectRisk)}))`;
  for await (const page of rowPages<Source>(database, query)) {
    await writeResults(database, 'goldpan.pattern_members', page);
  }
}

/** How many traces there are of each topic that traces state themselves. */
export async function topicSizes(database: Database): Promise<Map<string, number>> {
  const rows = await database.rows<{ topic: string; traces: number }>(
    `SELECT topic, count() AS traces FROM goldpan.traces FINAL WHERE NOT expired
     GROUP BY topic ORDER BY traces DESC, topic LIMIT 10000`,
  );
  return new Map(rows.map(({ topic, traces }) => [topic, traces]));
}

export interface ToolUse {
  readonly found_topic: string;
  readonly last_tool: string;
  /** In production. */
  readonly traces: number;
}

/** How the traces that state no topic end, whether they failed or not. */
export function toolUses(database: Database): Promise<ToolUse[]> {
  return database.rows(
    `SELECT found_topic, last_tool, sum(1 / inclusion_probability) AS traces
     FROM (SELECT trace_key, inclusion_probability FROM goldpan.traces FINAL WHERE sampled AND NOT expired AND topic = '') AS t
     INNER JOIN (SELECT trace_key, last_tool FROM ${CAUSES_TABLE} FINAL) AS cause ON cause.trace_key = t.trace_key
     LEFT ANY JOIN goldpan.found_topics AS found ON found.trace_key = t.trace_key
     GROUP BY ALL ORDER BY traces DESC, found_topic, last_tool LIMIT 50000`,
  );
}
